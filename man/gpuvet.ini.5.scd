gpuvet.ini(5) "gpuvet @VERSION@" "gpuvet"

# NAME

gpuvet.ini - configuration of gpuvetd

# SYNOPSIS

_@sysconfdir@/gpuvet/gpuvet.ini_

# DESCRIPTION

The file has sections, written *[name]*, of lines that read *key = value*. Every setting is optional, and an option of
*gpuvetd*(1) overrides it.

The file must be UTF-8. A comment starts with # or ;. Durations read 500ms, 90s, 15m, 1h30m or 7d. A relative path starts
at the file's folder. _@docdir@/docs/configuration.md_ has the whole syntax.

*gpuvetd --check-config* checks the file, names any wrong line, and prints the settings in force. *systemctl reload gpuvet*
applies it, or fails and keeps the old settings. *listen*, *state_dir* and the limits that drivers get from *cache_mib*
change only at a restart.

# SETTINGS

Each is shown with its default.

@REFERENCE@

# EXAMPLE

```
[schedule]
deep_window = 22:00-06:00

[tests]
expected_gpus = 8
```

# SEE ALSO

*gpuvet*(1), *gpuvetd*(1), _@docdir@/docs/configuration.md_
