package main

import (
	"testing"

	"github.com/passhost/passhost/sdk/passtest"
)

func TestCountCalls(t *testing.T) { passtest.Golden(t, "testdata", countCalls) }
