package process

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// What a message and any other field take in memory, about, besides their bytes.
	messageOverhead = 160
	fieldOverhead   = 16

	maxMessageDepth = 4096
)

// decodedSize estimates the memory that an encoded message will take. That can
// be a hundred times its length: an empty note is two bytes on the wire.
func decodedSize(data []byte, message protoreflect.MessageDescriptor, depth int) (int64, error) {
	if depth > maxMessageDepth {
		return 0, errors.New("it nests too deep")
	}
	size, fields := int64(messageOverhead), message.Fields()
	for len(data) > 0 {
		number, form, length := protowire.ConsumeField(data)
		if length < 0 {
			return 0, protowire.ParseError(length)
		}
		encoded := data[:length]
		data = data[length:]

		switch field := fields.ByNumber(number); {
		case field == nil || form != protowire.BytesType:
			size += fieldOverhead + int64(length)
		case field.Message() != nil:
			_, _, tagLength := protowire.ConsumeTag(encoded)
			content, _ := protowire.ConsumeBytes(encoded[tagLength:])
			inner, err := decodedSize(content, field.Message(), depth+1)
			if err != nil {
				return 0, err
			}
			size += inner
		default:
			size += fieldOverhead + int64(length)*expansion(field.Kind())
		}
	}
	return size, nil
}

// expansion returns the most memory that a byte of a string or a packed list turns into.
func expansion(kind protoreflect.Kind) int64 {
	switch kind {
	case protoreflect.BytesKind, protoreflect.StringKind, protoreflect.Fixed32Kind:
		return 1
	}
	return 8
}
