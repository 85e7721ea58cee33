package ir

func (t *Type) String() string         { return t.name }
func (c *Constant) String() string     { return c.text }
func (n *Metadata) String() string     { return n.Text() }
func (b *Block) String() string        { return b.name }
func (in *Instruction) String() string { return in.name }
func (a *Argument) String() string     { return a.name }
