/* A buffer's contents as JSON: null, {"fill": bits}, {"ramp": start}, or an Outline as {"base": bits, "runs":
 * [[index, base64]], "period"}. Elements are little-endian. Of plain bytes, only `count` elements from
 * `first` on are kept. */
#pragma once

#include "common/case/data.h"
#include "common/util/json.h"

json_t *data_to_json(const Data *data, Type type, size_t first, size_t count);
/* Whether the JSON stands for plain bytes, which need room. */
bool data_json_has_bytes(const json_t *json);
/* `room` is zeroed, holds `first` + `count` elements, and is used only for plain bytes. */
bool data_from_json(const json_t *json, Type type, size_t first, size_t count, void *room, Data *data);
