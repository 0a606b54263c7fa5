# usage: awk -v root=FOLDER -v entry=app.js -f link.awk
# Prints a module and all that it imports as one script, each in a scope of its own. A browser takes longer to ask for
# three dozen files than to draw any view. It knows `import { NAMES } from './PATH';` and exported declarations.

function fail(message) {
    print "link.awk: " message >"/dev/stderr"
    exit 1
}

function resolve(importer, path) {
    sub(/[^\/]*$/, "", importer)
    sub(/^\.\//, "", path)
    while (sub(/^\.\.\//, "", path))
        sub(/[^\/]*\/$/, "", importer)
    return importer path
}

# The parameters after the first are its locals.
function link(module,    file, status, line, more, parts, source, body, exported) {
    if (state[module] == "linked")
        return
    if (state[module] == "begun")
        fail(module " imports itself, through others")
    state[module] = "begun"
    file = root "/" module
    while ((status = (getline line <file)) > 0) {
        if (line ~ /^import /) {
            while (line !~ /;$/ && (getline more <file) > 0)
                line = line more
            if (line !~ /^import [{].*[}] from '\.[^']*';$/ || line ~ / as /)
                fail(module ": cannot link: " line)
            split(line, parts, "'")
            source = resolve(module, parts[2])
            link(source)
            sub(/^import/, "const", line)
            sub(/ from '.*/, " = modules['" source "'];", line)
        } else if (sub(/^export /, "", line)) {
            if (line !~ /^(async function|function|const|class) [A-Za-z_]/)
                fail(module ": cannot link: export " line)
            more = line
            sub(/^async /, "", more)
            split(more, parts, /[^A-Za-z0-9_]+/)
            exported = exported parts[2] ", "
        }
        body = body line "\n"
    }
    if (status < 0)
        fail("cannot read " file)
    close(file)
    printf "\nmodules['%s'] = (() => {\n%sreturn { %s};\n})();\n", module, body, exported
    state[module] = "linked"
}

BEGIN {
    print "const modules = {};"
    link(entry)
}
