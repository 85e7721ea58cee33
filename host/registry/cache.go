package registry

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A cacheFile keeps the manifest of the last seen build of a program. The zero
// value keeps nothing. A cache that fails only costs the time to start the program.
type cacheFile struct {
	path  string
	stamp []byte // the first line, which tells builds apart
}

func newCacheFile(dir, program string, file fs.FileInfo, pin string) cacheFile {
	if dir == "" {
		return cacheFile{}
	}
	key := sha256.Sum256([]byte(program))
	stamp := fmt.Appendln(nil, wire.ProtocolVersion, file.Size(), file.ModTime().UnixNano(), pin)
	return cacheFile{filepath.Join(dir, hex.EncodeToString(key[:16])), stamp}
}

// read returns the manifest, or nil.
func (c cacheFile) read() *pb.Manifest {
	data, err := os.ReadFile(c.path)
	data, current := bytes.CutPrefix(data, c.stamp)
	manifest := new(pb.Manifest)
	if err != nil || !current || proto.Unmarshal(data, manifest) != nil || checkManifest(manifest) != nil {
		return nil
	}
	return manifest
}

func (c cacheFile) write(manifest *pb.Manifest) {
	data, err := proto.Marshal(manifest)
	if c.path == "" || err != nil || os.MkdirAll(filepath.Dir(c.path), 0o700) != nil {
		return
	}
	_ = output.Write(c.path, func(file *output.File) error {
		_, err := file.Write(slices.Concat(c.stamp, data))
		return err
	})
}
