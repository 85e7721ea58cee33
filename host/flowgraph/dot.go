package flowgraph

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/host/terminal"
)

// Dot returns the graph in Graphviz's language, with a box around each loop and its back edges in colour.
func (g *Graph) Dot(function string) string {
	var dot strings.Builder
	title := escape("CFG for '" + function + "' function")
	fmt.Fprintf(&dot, "digraph \"%s\" {\n\tlabel=\"%[1]s\"\n", title)
	dot.WriteString("\tfontname=\"Helvetica\"\n\tnode [shape=box, style=filled, fillcolor=white, fontname=\"Courier\"]\n\tedge [fontname=\"Helvetica\"]\n")
	g.writeBlocks(&dot, func(loop Loop) string {
		return fmt.Sprintf(`label="loop %s" labeljust=l style="rounded,filled" color="#7c5cd6" fillcolor="#7c5cd618"`, escape(g.Blocks[loop.Header].Name))
	}, func(b Block) string {
		var label strings.Builder
		label.WriteString(` [label="` + escape(b.Name) + `:\l`)
		for _, instruction := range b.Code {
			for line := range strings.SplitSeq(instruction, "\n") {
				label.WriteString("  " + escape(line) + `\l`)
			}
		}
		return label.String() + `"]`
	})
	for from, b := range g.Blocks {
		for _, edge := range b.Succs {
			style := ""
			if g.isBackEdge(from, edge.To) {
				style = `, color="#7c5cd6", penwidth=2, constraint=false`
			}
			fmt.Fprintf(&dot, "\tb%d -> b%d [label=\"%s\"%s]\n", from, edge.To, escape(edge.Label), style)
		}
	}
	return dot.String() + "}\n"
}

// writeBlocks writes a node for each block, inside a cluster for each loop, with the given attributes.
func (g *Graph) writeBlocks(w io.Writer, cluster func(Loop) string, node func(Block) string) {
	blocksIn, loopsIn := map[int][]int{}, map[int][]int{}
	for i, b := range g.Blocks {
		blocksIn[b.Loop] = append(blocksIn[b.Loop], i)
	}
	for i, loop := range g.Loops {
		loopsIn[loop.Parent] = append(loopsIn[loop.Parent], i)
	}
	var write func(loop int)
	write = func(loop int) {
		for _, i := range blocksIn[loop] {
			fmt.Fprintf(w, "\tb%d%s\n", i, node(g.Blocks[i]))
		}
		for _, inner := range loopsIn[loop] {
			fmt.Fprintf(w, "\tsubgraph cluster%d { %s\n", inner, cluster(g.Loops[inner]))
			write(inner)
			fmt.Fprint(w, "\t}\n")
		}
	}
	write(NoLoop)
}

// maxLine is where a line of a label is cut, which keeps a box within what Graphviz can place.
const maxLine = 200

// escape makes text stand for itself in a quoted label, where Graphviz would expand \N and &lt;.
func escape(text string) string {
	if cut := fmt.Sprintf("%.*s", maxLine, text); cut != text {
		text = cut + "..."
	}
	var escaped strings.Builder
	for _, r := range terminal.Safe(text) {
		switch r {
		case '"', '\\':
			escaped.WriteString(`\` + string(r))
		case '&':
			escaped.WriteString("&amp;")
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// WriteFile writes [Graph.Dot] to PREFIX.FUNCTION.dot, and returns that path.
func (g *Graph) WriteFile(prefix, function string) (string, error) {
	path := prefix + "." + fileName(function) + ".dot"
	return path, output.Write(path, func(file *output.File) error {
		_, err := io.WriteString(file, g.Dot(function))
		return err
	})
}

// fileName returns the name if any file system takes it as a part of one file's name. If not, a hash keeps its stand-in apart from others.
func fileName(function string) string {
	const maxLength = 128
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_.-$@", r) {
			return r
		}
		return '_'
	}, function)
	if safe == function && len(safe) <= maxLength {
		return safe
	}
	hash := sha256.Sum256([]byte(function))
	return fmt.Sprintf("%.*s-%x", maxLength, safe, hash[:6])
}
