package cost

// tuning is the features that come from the processor to tune for. The others come from the one to run on.
const tuning = halfDatapath | logGather | shortForwardBranch | moveFusion | addressFusion

// processorFeatures returns the features of a processor, without those that they imply.
func processorFeatures(name string) features {
	const (
		imc          = extM | zca
		sifiveFusion = moveFusion | addressFusion
		halfVectors  = zfh | zvfh
		bfloats      = zfbfmin | zvfbfmin
	)
	switch name {
	case "syntacore-scr1-base":
		return zca
	case "sifive-e20", "sifive-e21", "sifive-e31", "sifive-s21", "sifive-s51",
		"syntacore-scr1-max", "syntacore-scr3-rv32", "syntacore-scr3-rv64":
		return imc
	case "rp2350-hazard3":
		return imc | extB | zbkb
	case "sifive-e24", "sifive-e34":
		return imc | extF
	case "sifive-e76":
		return imc | extF | shortForwardBranch
	case "andes-a25", "andes-ax25", "sifive-s54", "sifive-u54",
		"syntacore-scr4-rv32", "syntacore-scr4-rv64", "syntacore-scr5-rv32", "syntacore-scr5-rv64":
		return gc
	case "andes-45-series", "sifive-7-series":
		return shortForwardBranch
	case "andes-a45", "andes-ax45", "andes-n45", "andes-nx45", "sifive-s76", "sifive-u74":
		return gc | shortForwardBranch
	case "andes-ax45mpv":
		return gc | extV | shortForwardBranch
	case "mips-p8700":
		return gc | zba | zbb
	case "veyron-v1":
		return gc | extB | addressFusion
	case "xiangshan-nanhu":
		return gc | extB | zbkb
	case "syntacore-scr7":
		return gc | extB | zbkb | extV
	case "sifive-p550":
		return gc | zba | zbb | sifiveFusion
	case "sifive-p450":
		return rva22 | sifiveFusion | unalignedVectors
	case "sifive-p470", "sifive-p670":
		return rva22 | extV | zvbb | sifiveFusion | unalignedVectors
	case "sifive-p870":
		return rva23 | halfVectors | bfloats | sifiveFusion | unalignedVectors
	case "sifive-x280":
		return gc | zba | zbb | extV | halfVectors | zvl512b | halfDatapath | shortForwardBranch
	case "sifive-x390":
		return rva23 | halfVectors | bfloats | zvl1024b | halfDatapath | shortForwardBranch
	case "spacemit-x60":
		return rva22 | extV | halfVectors | zvl256b | halfDatapath
	case "tt-ascalon-d8":
		return rva23 | halfVectors | bfloats | zvl256b | logGather | unalignedVectors
	case "xiangshan-kunminghu":
		return rva23 | halfVectors | zbkb
	}
	return 0
}
