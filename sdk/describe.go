package sdk

import "github.com/passhost/passhost/sdk/wire/pb"

// AnyPass is a pass of any kind: a [*FunctionPass], a [*ModulePass] or a [*MachinePass].
type AnyPass interface {
	name() string
	describe() *pb.Pass
}

func (p *FunctionPass) name() string { return p.Name }
func (p *ModulePass) name() string   { return p.Name }

func (p *FunctionPass) describe() *pb.Pass {
	info := &pb.Pass{
		Kind: pb.Pass_FUNCTION, Name: p.Name, Aliases: p.Aliases, Doc: p.Doc, Required: p.Required,
		Options: p.Options.describe(), NeedsFeatures: uint32(p.Needs.Features), UsesCosts: p.UsesCosts,
	}
	for _, op := range p.Needs.Opcodes {
		info.NeedsOpcodes = append(info.NeedsOpcodes, uint32(op))
	}
	return info
}

func (p *ModulePass) describe() *pb.Pass {
	return &pb.Pass{
		Kind: pb.Pass_MODULE, Name: p.Name, Aliases: p.Aliases, Doc: p.Doc, Required: p.Required,
		Options: p.Options.describe(), UsesCosts: p.UsesCosts,
	}
}

func (options Options) describe() (infos []*pb.Option) {
	for _, option := range options {
		infos = append(infos, option.describe())
	}
	return infos
}

func (p Plugin) describe() *pb.Manifest {
	manifest := &pb.Manifest{Name: p.Name, Version: p.Version}
	for _, pass := range p.Passes {
		manifest.Passes = append(manifest.Passes, pass.describe())
	}
	for _, model := range p.CostModels {
		manifest.CostModels = append(manifest.CostModels, &pb.CostModel{Name: model.Name, Doc: model.Doc})
	}
	for _, target := range p.Targets {
		manifest.Targets = append(manifest.Targets, target.describe())
	}
	return manifest
}
