/* Variants of a check whose source includes atomic_forms.cl. */
#pragma once

#include "kernels/harness/check.h"

typedef enum { IN_LOCAL = 1, AS_C11 = 2 } AtomicForm;

/* `form` has AtomicForm bits, and becomes the variant's number. */
Variant *atomic_forms_plan(Plan *plan, Type type, unsigned form);
