package report

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // for the parts of the page
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/passhost/passhost/host/diff"
	"github.com/passhost/passhost/host/flowgraph"
	"github.com/passhost/passhost/host/terminal"
)

var (
	//go:embed page/style.css
	style string
	//go:embed page/dom.js
	domScript string
	//go:embed page/diff.js
	diffScript string
	//go:embed page/graph.js
	graphScript string
	//go:embed page/page.js
	pageScript string
)

// The policy lets the page run its one script, and load nothing.
const head = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>passhost report</title>
<style>%s</style>
<body>
<noscript>This report needs JavaScript.</noscript>
`

// pieceSize is about how much IR a piece holds: enough to compress well, and little enough to open at once.
const pieceSize = 1 << 20

// An index is the first piece, which the page opens at the start.
type index struct {
	Modules     []*module `json:"modules"`
	HasGraphviz bool      `json:"hasGraphviz"`
	BlockSize   [2]int    `json:"blockSize"`
}

// A detail is a change as the page shows it.
type detail struct {
	// Rows holds each line behind the mark of its [diff.Kind]. Where the old and the new differ, a newline parts them.
	Rows   []string `json:"rows"`
	Before *picture `json:"before"`
	After  *picture `json:"after"`
}

// A picture is a graph and, if Graphviz has found one, its layout.
type picture struct {
	*flowgraph.Graph
	Layout *flowgraph.Layout `json:"layout"`
}

type layouts map[flowgraph.Shape]*flowgraph.Layout

// Write writes the page. The runs must have ended.
func (r *Report) Write(w io.Writer) error {
	slices.SortStableFunc(r.modules, func(a, b *module) int { return cmp.Compare(a.Name, b.Name) })
	groups, placed := r.cutPieces(), r.shapes()
	first := index{r.modules, flowgraph.LayOut(placed) == nil, [2]int{flowgraph.BlockWidth, flowgraph.BlockHeight}}

	pieces := make([][]byte, 1+len(groups))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	pack := func(piece int, contents func() any) {
		workers.Go(func() (err error) {
			pieces[piece], err = compress(contents())
			return err
		})
	}
	pack(0, func() any { return first })
	for i, functions := range groups {
		pack(1+i, func() any { return placed.details(functions) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}

	script := "'use strict';\n" + domScript + diffScript + graphScript + pageScript
	hash := sha256.Sum256([]byte(script))
	page := bufio.NewWriter(w)
	fmt.Fprintf(page, head, base64.StdEncoding.EncodeToString(hash[:]), style)
	for i, piece := range pieces {
		fmt.Fprintf(page, "<script type=\"application/gzip\" id=\"piece%d\">%s</script>\n", i, base64.StdEncoding.EncodeToString(piece))
	}
	fmt.Fprintf(page, "<script>%s</script>\n", script)
	return page.Flush()
}

// cutPieces tells each function where its details will be, and returns the functions of each piece after the index.
func (r *Report) cutPieces() (groups [][]*function) {
	size := pieceSize
	for _, m := range r.modules {
		for _, f := range m.Functions {
			if size >= pieceSize {
				groups, size = append(groups, nil), 0
			}
			group := &groups[len(groups)-1]
			f.Piece, f.Index, *group = len(groups), len(*group), append(*group, f)
			for _, c := range f.Changes {
				size += len(c.Before.text) + len(c.After.text)
			}
		}
	}
	return groups
}

// shapes returns the shapes of all graphs, each without a layout.
func (r *Report) shapes() layouts {
	all := layouts{}
	for _, m := range r.modules {
		for _, f := range m.Functions {
			for _, c := range f.Changes {
				all.add(c.Before.graph)
				all.add(c.After.graph)
			}
		}
	}
	return all
}

func (l layouts) add(g *flowgraph.Graph) {
	if g == nil {
		return
	}
	if shape, ok := g.Shape(); ok {
		l[shape] = nil
	}
}

// details returns, for each function, a detail for each change and, if there are several, one for them all.
func (l layouts) details(functions []*function) [][]detail {
	all := make([][]detail, len(functions))
	for i, f := range functions {
		for _, c := range f.Changes {
			all[i] = append(all[i], l.detail(c.Before, c.After))
		}
		if n := len(f.Changes); n > 1 {
			all[i] = append(all[i], l.detail(f.Changes[0].Before, f.Changes[n-1].After))
		}
	}
	return all
}

func (l layouts) detail(before, after version) detail {
	d := detail{Rows: []string{}, Before: l.picture(before.graph), After: l.picture(after.graph)}
	for _, row := range diff.Code(terminal.Safe(before.text), terminal.Safe(after.text)) {
		text := cmp.Or(row.Old, row.New)
		if row.Kind == diff.Renamed || row.Kind == diff.Edited {
			text = row.Old + "\n" + row.New
		}
		d.Rows = append(d.Rows, string(row.Kind)+text)
	}
	return d
}

func (l layouts) picture(g *flowgraph.Graph) *picture {
	if g == nil {
		return nil
	}
	shape, _ := g.Shape()
	return &picture{g, l[shape]}
}

// compress returns data as gzipped JSON.
func compress(data any) ([]byte, error) {
	const level = 3 // higher ones take much longer on IR, and save little
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, level)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(json.NewEncoder(zipper).Encode(data), zipper.Close())
	return packed.Bytes(), err
}
