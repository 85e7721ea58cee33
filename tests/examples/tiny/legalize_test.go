package main

import (
	"testing"

	"github.com/passhost/passhost/sdk/passtest"
)

func TestLegalize(t *testing.T) { passtest.Golden(t, "testdata", legalize) }
