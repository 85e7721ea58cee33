package registry

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A cacheFile is the path at which the manifest of one version of a program is
// kept, or "" for none. A cache that fails only costs the time to start the program.
type cacheFile string

func newCacheFile(dir, path string, file fs.FileInfo, pin string) cacheFile {
	if dir == "" {
		return ""
	}
	key := sha256.Sum256(fmt.Appendln(nil, wire.ProtocolVersion, path, file.Size(), file.ModTime().UnixNano(), pin))
	return cacheFile(filepath.Join(dir, hex.EncodeToString(key[:16])))
}

// read returns the manifest, or nil.
func (c cacheFile) read() *pb.Manifest {
	data, err := os.ReadFile(string(c))
	manifest := new(pb.Manifest)
	if err != nil || proto.Unmarshal(data, manifest) != nil || checkManifest(manifest) != nil {
		return nil
	}
	return manifest
}

func (c cacheFile) write(manifest *pb.Manifest) {
	data, err := proto.Marshal(manifest)
	if c == "" || err != nil || os.MkdirAll(filepath.Dir(string(c)), 0o700) != nil {
		return
	}
	_ = output.Write(string(c), func(file *output.File) error {
		_, err := file.Write(data)
		return err
	})
}
