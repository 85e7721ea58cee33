// Command bench times passhost beside LLVM's own tools, on real compiler
// output that it builds and caches, and prints a Markdown table.
//
//	go run ./tests/bench [-runs N] [-match REGEXP] [-corpus FOLDER] [-passhost PROGRAM]
//
// An input that needs a missing tool or package is skipped with a message.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/passhost/passhost/tests/llvmtest"
)

// An input below smallInput bytes takes milliseconds, so it gets smallInputFactor times the runs.
const (
	smallInput       = 1 << 20
	smallInputFactor = 10
)

type bench struct {
	runs     int
	match    *regexp.Regexp
	corpus   *corpus
	passhost string
	scratch  string
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cache, _ := os.UserCacheDir()
	runs := flag.Int("runs", 5, "time each command this many times")
	match := flag.String("match", "", `run only the rows whose "JOB INPUT" matches this regular expression`)
	corpusDir := flag.String("corpus", filepath.Join(cmp.Or(cache, os.TempDir()), "passhost-bench"), "keep the inputs in this folder")
	passhost := flag.String("passhost", "", "time this program instead of building passhost")
	flag.Parse()

	b := bench{runs: max(*runs, 1)}
	var err error
	if b.match, err = regexp.Compile(*match); err != nil {
		return err
	}
	if b.corpus, err = newCorpus(*corpusDir); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "passhost-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if *passhost == "" {
		b.passhost, err = llvmtest.Build(b.scratch)
	} else {
		b.passhost, err = filepath.Abs(*passhost)
	}
	if err != nil {
		return err
	}
	if err := adoptOrphans(); err != nil {
		return err
	}
	for _, report := range []func() error{b.printTable, b.printKernels, b.printCopies, b.printBuilds, b.printSandbox} {
		if err := report(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) printTable() error {
	header := "| Job | Input | Size | LLVM | passhost | Speed-up | LLVM's memory | passhost's memory |\n" +
		"| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |\n"
	var speedUps []float64
	for _, job := range jobs {
		for _, input := range job.inputs {
			if !b.match.MatchString(job.name + " " + input) {
				continue
			}
			fmt.Print(header)
			header = ""
			speedUp, err := b.printRow(job, input)
			if errors.Is(err, errUnavailable) {
				log.Printf("%s on %s: %v", job.name, input, err)
				continue
			} else if err != nil {
				return err
			}
			speedUps = append(speedUps, speedUp)
		}
	}
	if len(speedUps) == 0 {
		return nil
	}
	fmt.Printf("\nSpeed-up: worst %.2fx, geometric mean %.2fx. Medians of %d runs (%d on small inputs), %d cores, %s/%s, %s.\n",
		slices.Min(speedUps), geometricMean(speedUps), b.runs, b.runs*smallInputFactor,
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	return nil
}

func (b *bench) printRow(job job, input string) (speedUp float64, err error) {
	tool, err := findTool(job.tool)
	if err != nil {
		return 0, err
	}
	path, err := b.corpus.file(input)
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	runs := b.runs
	if info.Size() < smallInput {
		runs *= smallInputFactor
	}
	files := []string{path, "-o", "out"}
	medians, err := race(b.scratch, runs,
		slices.Concat([]string{tool}, job.theirs, files),
		slices.Concat([]string{b.passhost}, job.ours, files))
	if err != nil {
		return 0, err
	}
	theirs, ours := medians[0], medians[1]
	speedUp = theirs.milliseconds / ours.milliseconds
	fmt.Printf("| %s | %s | %.2f MB | %.1f ms | %.1f ms | %.2fx | %.0f MB | %.0f MB |\n", job.name, input,
		float64(info.Size())/1e6, theirs.milliseconds, ours.milliseconds, speedUp, theirs.megabytes, ours.megabytes)
	return speedUp, nil
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
