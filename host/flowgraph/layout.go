package flowgraph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Layout says where to draw the parts of a graph, in points, with y growing upwards.
// Every block is a box of [BlockWidth] by [BlockHeight].
type Layout struct {
	Bounds []int   `json:"bounds"` // left, bottom, right, top
	Blocks [][]int `json:"blocks"` // the centre of each
	Loops  [][]int `json:"loops"`  // the bounds of each
	Edges  []Curve `json:"edges"`
}

// A Curve is the drawing of the edges from one block to another.
type Curve struct {
	From   int  `json:"from"`
	To     int  `json:"to"`
	IsBack bool `json:"isBack,omitempty"`
	// Points are the x and y of a start, and then of three points for each cubic Bézier segment.
	Points []int `json:"points"`
}

// The size of a block in a [Layout].
const (
	BlockWidth  = 108
	BlockHeight = 22
)

// Limits on the work that Graphviz is given.
const (
	maxEdges     = 600
	layoutTime   = 30 * time.Second // for all graphs together
	graphsPerRun = 64
)

// A Shape is a graph without any text. Functions have far fewer shapes than
// graphs, and nothing from the input has to pass through Graphviz.
type Shape struct {
	dot           string
	blocks, loops int
}

// Shape returns the shape of g, unless it is too large to lay out.
func (g *Graph) Shape() (_ Shape, ok bool) {
	var dot strings.Builder
	const pointsPerInch = 72.0
	fmt.Fprintf(&dot, "digraph { ranksep=0.36 nodesep=0.2 nslimit=5 node [shape=box label=\"\" fixedsize=true width=%.3f height=%.3f] edge [arrowhead=none]\n",
		BlockWidth/pointsPerInch, BlockHeight/pointsPerInch)
	g.writeBlocks(&dot, func(Loop) string { return "" }, func(Block) string { return "" })
	drawn := map[[2]int]bool{}
	for from, b := range g.Blocks {
		for _, edge := range b.Succs {
			ends := [2]int{from, edge.To}
			switch {
			case drawn[ends]:
			case g.isBackEdge(from, edge.To): // turned round, so that a header is above its loop
				fmt.Fprintf(&dot, "b%d -> b%d [back=true]\n", edge.To, from)
			default:
				fmt.Fprintf(&dot, "b%d -> b%d\n", from, edge.To)
			}
			drawn[ends] = true
		}
	}
	return Shape{dot.String() + "}\n", len(g.Blocks), len(g.Loops)}, max(len(drawn), len(g.Blocks)) <= maxEdges
}

// LayOut runs Graphviz on the shapes that are the keys of layouts, the smallest
// first, and sets the values. Those that it fails on, or has no time for, stay nil.
// The error says that Graphviz is not installed.
func LayOut(layouts map[Shape]*Layout) error {
	program, err := exec.LookPath("dot")
	if err != nil {
		return err
	}
	shapes := slices.SortedFunc(maps.Keys(layouts), func(a, b Shape) int { return cmp.Compare(len(a.dot), len(b.dot)) })
	ctx, cancel := context.WithTimeout(context.Background(), layoutTime)
	defer cancel()

	var mu sync.Mutex
	var workers sync.WaitGroup
	batches := make(chan []Shape)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for batch := range batches {
				for len(batch) > 0 && ctx.Err() == nil {
					done := runGraphviz(ctx, program, batch)
					mu.Lock()
					for i, layout := range done {
						layouts[batch[i]] = layout
					}
					mu.Unlock()
					batch = batch[min(len(done)+1, len(batch)):] // go on after the one that it died of
				}
			}
		})
	}
	for batch := range slices.Chunk(shapes, graphsPerRun) {
		batches <- batch
	}
	close(batches)
	workers.Wait()
	return nil
}

// runGraphviz returns the layouts of as many of the shapes as it got through.
func runGraphviz(ctx context.Context, program string, shapes []Shape) (layouts []*Layout) {
	var input []io.Reader
	for _, shape := range shapes {
		input = append(input, strings.NewReader(shape.dot))
	}
	cmd := exec.CommandContext(ctx, program, "-Tjson0")
	cmd.Stdin = io.MultiReader(input...)
	results, _ := cmd.Output() // what it wrote before any failure is good
	decoder := json.NewDecoder(bytes.NewReader(results))
	for _, shape := range shapes {
		var d drawing
		if decoder.Decode(&d) != nil {
			break
		}
		layouts = append(layouts, d.layout(shape))
	}
	return layouts
}

// A drawing is a graph in Graphviz's JSON.
type drawing struct {
	BB      string
	Objects []struct{ Name, BB, Pos string } // clusters and nodes
	Edges   []struct {
		Tail, Head int // objects
		Pos, Back  string
	}
}

// layout returns nil if a part of the shape is missing.
func (d *drawing) layout(shape Shape) *Layout {
	l := &Layout{Bounds: coordinates(d.BB), Edges: []Curve{}, Blocks: make([][]int, shape.blocks), Loops: make([][]int, shape.loops)}
	if l.Bounds == nil || len(d.Objects) != shape.blocks+shape.loops {
		return nil
	}
	numbers := make([]int, len(d.Objects))
	for i, object := range d.Objects {
		name := strings.TrimPrefix(object.Name, "cluster")
		if numbers[i], _ = strconv.Atoi(strings.TrimPrefix(name, "b")); name != object.Name {
			l.Loops[numbers[i]] = coordinates(object.BB)
		} else {
			l.Blocks[numbers[i]] = coordinates(object.Pos)
		}
	}
	for _, edge := range d.Edges {
		curve := Curve{numbers[edge.Tail], numbers[edge.Head], edge.Back == "true", coordinates(edge.Pos)}
		if curve.Points == nil {
			return nil
		}
		if curve.IsBack {
			curve.reverse()
		}
		l.Edges = append(l.Edges, curve)
	}
	return l
}

func (c *Curve) reverse() {
	c.From, c.To = c.To, c.From
	points := slices.Collect(slices.Chunk(c.Points, 2))
	slices.Reverse(points)
	c.Points = slices.Concat(points...)
}

// coordinates reads a list such as "27,71.7 27,63.98".
func coordinates(text string) (numbers []int) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		if x, err := strconv.ParseFloat(field, 64); err == nil {
			numbers = append(numbers, int(math.Round(x)))
		}
	}
	return numbers
}
