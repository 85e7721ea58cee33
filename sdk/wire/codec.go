package wire

import (
	"math/bits"
	"sync"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// Codec is gRPC's protobuf codec with buffers that suit batches. The default one clears a megabyte for each message over 32 KB.
type Codec struct{}

// Name implements gRPC's codec.
func (Codec) Name() string { return "proto" }

// Marshal implements gRPC's codec.
func (Codec) Marshal(v any) (mem.BufferSlice, error) {
	message := v.(proto.Message)
	buffer := buffers.Get(proto.Size(message))
	_, err := proto.MarshalOptions{UseCachedSize: true}.MarshalAppend((*buffer)[:0], message)
	return mem.BufferSlice{mem.NewBuffer(buffer, &buffers)}, err
}

// Unmarshal implements gRPC's codec.
func (c Codec) Unmarshal(data mem.BufferSlice, into any) error {
	buffer := c.Join(data)
	defer buffer.Free()
	return proto.Unmarshal(buffer.ReadOnlyData(), into.(proto.Message))
}

// Join returns the pieces of a message as one buffer, which the caller frees.
func (Codec) Join(data mem.BufferSlice) mem.Buffer { return data.MaterializeToBuffer(&buffers) }

// A bufferPool keeps buffers by the logarithm of their capacity. It does not clear them.
type bufferPool [bits.UintSize]sync.Pool

var buffers bufferPool

func (p *bufferPool) Get(length int) *[]byte {
	class := bits.Len(uint(max(length, 1) - 1))
	buffer, ok := p[class].Get().(*[]byte)
	if !ok {
		buffer = new(make([]byte, 1<<class))
	}
	*buffer = (*buffer)[:length]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) { p[bits.Len(uint(cap(*buffer)))-1].Put(buffer) }
