# Built-in settings; docs/configuration.md describes each key.
version: 1
log_level: warn
verify_each: false
on_failure: fail
sandbox: "on"
plugin_timeout: 30s
plugin_memory: 4096
plugin_output: 256

targets:
  generic:
    triples: ["*"]
    pipeline: mem2reg,irce,instsimplify,simplifycfg,dce
    machine_pipeline: ""
    cost_model: generic
    data_layouts:
      x86_64-*linux-gnu: e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128
      x86_64-apple-macos*: e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128
      aarch64-*linux-gnu: e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32
      arm64-apple-macos*: e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32

  riscv:
    triples: [riscv32*, riscv64*]
    pipeline: mem2reg,irce,instsimplify,simplifycfg,dce
    machine_pipeline: riscv-copyelim
    cost_model: riscv
    data_layouts:
      riscv32*: e-m:e-p:32:32-i64:64-n32-S128
      riscv64*: e-m:e-p:64:64-i64:64-i128:128-n32:64-S128
      riscv32be*: E-m:e-p:32:32-i64:64-n32-S128
      riscv64be*: E-m:e-p:64:64-i64:64-i128:128-n32:64-S128

  dxil:
    triples: [dxil*]
    pipeline: dxil-data-scalarization,required(scalarizer<load-store>),dxil-flatten-arrays,dxil-verify
    machine_pipeline: ""
    cost_model: dxil
    data_layouts:
      dxil*: e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64
