version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    misspell:
      mode: restricted
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disable-stuttering-check, disable-checks-on-methods]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    depguard:
      # Which of the project's packages each folder may import; cmd and tests may import all.
      # Tests everywhere may also use the helpers in tests/llvmtest.
      rules:
        sdk:
          list-mode: lax
          files: ["${base-path}/sdk/**"]
          allow: [github.com/passhost/passhost/sdk, github.com/passhost/passhost/tests/llvmtest]
          deny:
            - pkg: github.com/passhost/passhost
              desc: the SDK stands alone
        config:
          list-mode: lax
          files: ["${base-path}/config/**"]
          allow: [github.com/passhost/passhost/config, github.com/passhost/passhost/tests/llvmtest]
          deny:
            - pkg: github.com/passhost/passhost
              desc: config stands alone
        host:
          files: ["${base-path}/host/**"]
          list-mode: lax
          allow:
            - github.com/passhost/passhost/config
            - github.com/passhost/passhost/host
            - github.com/passhost/passhost/sdk
            - github.com/passhost/passhost/tests/llvmtest
          deny:
            - pkg: github.com/passhost/passhost
              desc: the host imports only sdk and config, and has no special case for any target
        plugins:
          files: ["${base-path}/plugins/**"]
          list-mode: lax
          allow:
            - github.com/passhost/passhost/plugins
            - github.com/passhost/passhost/sdk
            - github.com/passhost/passhost/tests/llvmtest
          deny:
            - pkg: github.com/passhost/passhost
              desc: a bundled plugin uses only the public SDK, as a third party would
        plugins-no-wire:
          files: ["${base-path}/plugins/**"]
          deny:
            - pkg: github.com/passhost/passhost/sdk/wire
              desc: sdk/wire and the packages below it are not part of the public SDK
        product:
          files: ["!$test", "!${base-path}/tests/**"]
          deny:
            - pkg: github.com/passhost/passhost/tests
              desc: only tests may import test helpers

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
