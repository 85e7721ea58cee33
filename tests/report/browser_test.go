package report

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/passhost/passhost/tests/llvmtest"
)

// A browser is a headless Chromium with one tab, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	requests *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	// trouble holds the page's uncaught errors, and what the browser refused it.
	trouble []string
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium-headless-shell", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	llvmtest.Missing(t, errors.New("chromium is not installed"))
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startBrowser(t *testing.T) *browser {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, findChromium(t), "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--no-sandbox", // which root cannot have
		"--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1400,900")
	itsInput, requests, err := os.Pipe()
	check(t, err)
	replies, itsOutput, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{itsInput, itsOutput}
	check(t, errors.Join(cmd.Start(), itsInput.Close(), itsOutput.Close()))
	t.Cleanup(func() { _ = errors.Join(requests.Close(), cmd.Wait(), replies.Close()) }) // it ends with its input

	b := &browser{requests: requests, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	b.call(t, "Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.call(t, "Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	b.call(t, "Runtime.enable", nil, new(any))
	b.call(t, "Log.enable", nil, new(any))
	return b
}

func (b *browser) call(t *testing.T, method string, params map[string]any, result any) {
	t.Helper()
	b.lastID++
	request, err := json.Marshal(struct {
		ID      int            `json:"id"`
		Session string         `json:"sessionId,omitempty"`
		Method  string         `json:"method"`
		Params  map[string]any `json:"params,omitempty"`
	}{b.lastID, b.session, method, params})
	check(t, err)
	_, err = b.requests.Write(append(request, 0))
	check(t, err)
	for {
		text, err := b.replies.ReadBytes(0)
		check(t, err)
		var reply struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
		}
		check(t, json.Unmarshal(text[:len(text)-1], &reply))
		switch {
		case reply.Method == "Runtime.exceptionThrown" || reply.Method == "Log.entryAdded":
			b.trouble = append(b.trouble, string(text))
		case reply.ID == b.lastID && reply.Error != nil:
			t.Fatalf("%s: %s", method, reply.Error)
		case reply.ID == b.lastID:
			check(t, json.Unmarshal(reply.Result, result))
			return
		}
	}
}

// A page is a file open in the browser, for one test.
type page struct {
	*browser
	t *testing.T
}

func (b *browser) open(t *testing.T, path string) page {
	b.trouble = nil
	b.call(t, "Page.navigate", map[string]any{"url": (&url.URL{Scheme: "file", Path: path}).String()}, new(any))
	t.Cleanup(func() {
		for _, trouble := range b.trouble {
			t.Error(trouble)
		}
	})
	return page{b, t}
}

// await calls a JavaScript function until it returns "", or else fails with the last thing that it returned.
func (p page) await(function string, args ...any) {
	p.t.Helper()
	arguments, err := json.Marshal(args)
	check(p.t, err)
	params := map[string]any{"expression": "(" + function + ")(..." + string(arguments) + ")"}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		var reply struct{ Result struct{ Value any } }
		if p.call(p.t, "Runtime.evaluate", params, &reply); reply.Result.Value == "" {
			return
		} else if time.Now().After(deadline) || len(p.trouble) > 0 {
			p.t.Fatalf("%s: %v", arguments, reply.Result.Value)
		}
	}
}

// want waits until the texts of the elements that match a selector are those given.
func (p page) want(selector string, texts ...string) {
	p.t.Helper()
	p.await(`(selector, want) => {
		const got = JSON.stringify([...document.querySelectorAll(selector)].map(node => node.textContent.trim()));
		return got === JSON.stringify(want ?? []) ? '' : 'got ' + got;
	}`, selector, texts)
}

func (p page) wantCount(selector string, n int) {
	p.t.Helper()
	p.await(`(selector, want) => {
		const got = document.querySelectorAll(selector).length;
		return got === want ? '' : 'got ' + got;
	}`, selector, n)
}

// click clicks the first element that matches a selector and holds some text.
func (p page) click(selector, text string) {
	p.t.Helper()
	p.await(`(selector, text) => {
		const node = [...document.querySelectorAll(selector)].find(node => node.textContent.includes(text));
		node?.dispatchEvent(new MouseEvent('click', { bubbles: true }));
		return node ? '' : 'there is none';
	}`, selector, text)
}

// enter sets the value of an input or a select.
func (p page) enter(selector, value string) {
	p.t.Helper()
	p.await(`(selector, value) => {
		const node = document.querySelector(selector);
		if (!node) return 'there is none';
		node.value = value;
		for (const event of ['input', 'change']) node.dispatchEvent(new Event(event));
		return '';
	}`, selector, value)
}
