gpuvet.ini(5) "gpuvet @VERSION@" "gpuvet"

# NAME

gpuvet.ini - configuration of gpuvetd

# SYNOPSIS

_@sysconfdir@/gpuvet/gpuvet.ini_

# DESCRIPTION

The file has sections, written *[name]*, of lines that read *key = value*. Every setting is optional, and an option of
*gpuvetd*(1) overrides it.

The file must be UTF-8, with any line ending. Names may be in any letter case, and values in straight quotes. A comment
starts with # or ; at the start of a line or after a space, but the # of "bug #12" in a value starts none. Durations read
500ms, 90s, 15m, 1h30m or 7d. A relative path starts at the file's folder.

An unknown section or key is an error that names the line. So is a path that starts with ~, and any key but *check* that
is set twice.

*gpuvetd --check-config* checks the file and prints the settings in force. *systemctl reload gpuvet* applies it, or fails
and keeps the old settings. *listen*, *state_dir* and the limits that drivers get from *cache_mib* change only at a restart.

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
