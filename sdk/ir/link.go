package ir

// A Link is one end of the connection between a module in the host and its mirror in a plugin.
type Link struct{}

func (l *Link) fetchNode(*Metadata) {}
func (l *Link) fetchBody(*Global)   {}
