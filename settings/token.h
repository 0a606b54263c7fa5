/* The secret that a request needs to change anything, and its file. The caller frees each token. */
#pragma once

#include <stddef.h>

#include "common/util/problem.h"

enum { TOKEN_MIN_LENGTH = 16, TOKEN_MAX_LENGTH = 512 };

/* An absent file is first created, atomically and with mode 0640, with a random token. */
char *token_load_or_create(const char *path, Problem *problem);
/* Whether token_load_or_create would succeed once the state directory is made. Creates nothing. `token_file`
 * may be NULL. */
bool token_check_file(const char *token_file, const char *state_dir, Problem *problem);
char *token_load(const char *path, Problem *problem);
/* Drops a BOM and the white space around it. `origin` names the text in messages, which never quote it. */
char *token_parse(const char *origin, const char *bytes, size_t size, Problem *problem);
/* Its time does not depend on how much of `offered` is right. */
bool token_matches(const char *token, const char *offered, size_t offered_length);
