package host

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/passhost/passhost/host/output"
)

const (
	// inputBudget is how many bytes of input are worked on at once. A larger file
	// runs alone, and loses nothing by it: it keeps every core busy by itself.
	inputBudget = 16 << 20
	// jobsPerCore covers the time that a small job spends waiting for a plugin or the disk.
	jobsPerCore = 4
	// maxHeldJobs is how many jobs may wait, with their messages, for an earlier one to end.
	maxHeldJobs = 256
)

// ProcessAll does jobs in parallel, and yields each with its error, in order. A job's
// messages reach the reporter together, just before it is yielded. One that fails does
// not stop the others; leaving the loop does, once those under way have ended.
func (h *Host) ProcessAll(jobs []Job) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		var group sync.WaitGroup
		defer group.Wait()
		ctx, stop := context.WithCancel(context.Background())
		defer stop()

		started := make(chan *startedJob, maxHeldJobs)
		group.Go(func() {
			defer close(started)
			h.startAll(ctx, jobs, &group, started)
		})
		for job := range started {
			err := <-job.result
			if job.release(); !yield(job.Job, err) {
				return
			}
		}
	}
}

// A startedJob is a job whose messages are held back until it is released.
type startedJob struct {
	Job
	result  chan error
	release func()
}

// startAll starts each job as soon as there is room for it, until ctx is done.
func (h *Host) startAll(ctx context.Context, jobs []Job, group *sync.WaitGroup, started chan<- *startedJob) {
	room := semaphore.NewWeighted(inputBudget)
	for _, job := range jobs {
		share := job.share()
		if room.Acquire(ctx, share) != nil {
			return
		}
		reporter, release := h.reporter.Hold()
		s := &startedJob{job, make(chan error, 1), release}
		select {
		case started <- s:
		case <-ctx.Done():
			return
		}
		group.Go(func() {
			defer room.Release(share)
			s.result <- h.WithReporter(reporter).Process(job)
		})
	}
}

// share returns how much of the budget a job takes. The least share limits the number of jobs.
func (j Job) share() int64 {
	share := int64(inputBudget / (jobsPerCore * runtime.GOMAXPROCS(0)))
	if info, err := os.Stat(j.Input); err == nil { // otherwise the job reports it
		share = max(share, info.Size())
	}
	return min(share, inputBudget)
}

// OutputTo makes a folder, and sets the Output of each job to a file in it. That has the
// input's name, with the extension of what is written: .bc, .ll for [Text], or .mir.
// It fails, with nothing made, if two jobs would write one file or one would replace its input.
func OutputTo(dir string, jobs []Job) error {
	writers := map[string]string{}
	for i := range jobs {
		job := &jobs[i]
		if job.Input == Stdin {
			return errors.New("standard input has no name to give its output in a folder")
		}
		name := strings.TrimSuffix(filepath.Base(job.Input), filepath.Ext(job.Input)) + job.extension()
		job.Output = filepath.Join(dir, name)
		if runtime.GOOS == "windows" || runtime.GOOS == "darwin" { // whose file systems ignore case
			name = strings.ToLower(name)
		}
		if other, taken := writers[name]; taken {
			return fmt.Errorf("%s and %s would both be written to %s", other, job.Input, job.Output)
		}
		if output.Same(job.Input, job.Output) {
			return fmt.Errorf("%s would be replaced by its own output; choose another folder", job.Input)
		}
		writers[name] = job.Input
	}
	return os.MkdirAll(dir, 0o777)
}

func (j Job) extension() string {
	switch {
	case j.language() == MIR:
		return ".mir"
	case j.Format == Text:
		return ".ll"
	}
	return ".bc"
}
