package host

import (
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/sdk/wire/mirfile"
)

// ReadMachineFile reads and checks a file of machine IR.
func (h *Host) ReadMachineFile(path string) (*mirfile.File, error) {
	name, source, err := Load(path)
	if err != nil {
		return nil, err
	}
	return mirfile.Read(name, source, h.readOptions(true))
}

// RunMachine runs the machine pipeline for the file's triple on it.
func (h *Host) RunMachine(file *mirfile.File) error {
	return h.run(manager.Machine(file), file.Module.Triple, true)
}
