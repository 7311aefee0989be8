failure-threshold: style
ignored:
  - DL3008  # Ubuntu withdraws a package's old version, so a pin would break the build at its next fix
