package sdk

import (
	"fmt"
	"strconv"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// An Option is a setting of a pass, which users give in a pipeline as
// pass<name=value>, or as pass<name> and pass<no-name> if it is a bool.
// The host checks each value before the pass runs.
//
//	var limit = &sdk.Option[int]{Name: "limit", Doc: "the most copies to make", Default: 4}
type Option[T bool | int | string] struct {
	Name    string
	Doc     string
	Default T
	Choices []T // if not empty, the only values allowed
	Min     int // the least value of an int
}

// Options lists the options of a pass, each an [*Option].
type Options []interface{ describe() *pb.Option }

// Get returns the value of o for this run of a pass.
func (o *Option[T]) Get(pass *Pass) T {
	value := o.Default
	text, ok := pass.step.GetOptions()[o.Name]
	if !ok {
		return value
	}
	switch value := any(&value).(type) {
	case *bool:
		*value = text == "true"
	case *int:
		*value, _ = strconv.Atoi(text) // the host has checked it
	case *string:
		*value = text
	}
	return value
}

func (o *Option[T]) describe() *pb.Option {
	info := &pb.Option{Name: o.Name, Doc: o.Doc, Default: fmt.Sprint(o.Default), Min: int64(o.Min)}
	switch any(o.Default).(type) {
	case bool:
		info.Type = pb.Option_BOOL
	case int:
		info.Type = pb.Option_INT
	case string:
		info.Type = pb.Option_STRING
	}
	for _, choice := range o.Choices {
		info.Choices = append(info.Choices, fmt.Sprint(choice))
	}
	return info
}
