/** The wrong answers that tests/layer can plant, and how to run gpuvet under one. */
import { faultLayer, oclgrindEnvironment, pocl7Environment, poclEnvironment } from '../scenarios/support/programs.js';
import { runChecks } from '../scenarios/support/runs.js';

/**
 * @typedef {object} PlantedFault
 * @property {string} name as tests/layer knows it
 * @property {string} meaning
 * @property {string} check one that must catch it
 * @property {boolean} [needsPocl7] else the distribution's PoCL will do
 * @property {boolean} [onOclgrind] in place of PoCL
 * @property {number} [seed] one whose shard meets it, where not all do
 * @property {boolean} [races] it needs a driver that runs two groups at once
 * @property {string} [variant] a glob for the few that need to run
 * @property {string} [profile] where `quick` on a CPU cannot meet it
 *
 * @typedef {[name: string, meaning: string, more?: Partial<PlantedFault>]} Row
 */

/** Nearly every run has this one, so that a driver's cache serves again. */
const SEED = '1';

const POCL_7 = { needsPocl7: true };
const RACES = { races: true };
/** `quick` takes this type or width, or this function, for only some seeds. */
const WIDTH_4 = { seed: 2 };
const SHARD_OF_FRACT = { seed: 0 };

/** The checks here that `quick` lacks. */
const DEEP_CHECKS =
    /^(arithmetic\.math_denormals|image\.(read_write|mixed_samplers|queries|large|updates)|runtime\.(?!sub_buffers|printf|struct_arguments))/;

/** @type {Record<string, Row[]>} */
const faultsByCheck = {
    'indexing.ids': [
        ['skipped_launch', 'A launch does nothing'],
        ['repeated_launch', 'A launch runs twice'],
        ['lost_last_group', 'The last group of a launch does not run'],
        ['swapped_dimensions', 'The sizes in y and z change places'],
        ['group_count_zero_when_unused', 'get_num_groups is 0 for a dimension that the launch does not use'],
    ],
    'indexing.driver_local_size': [
        ['remainder_not_launched', 'With no local size, the items past the last multiple of 64 do not run'],
    ],
    'indexing.odd_sizes': [
        ['flat_launch_loses_z', 'A 3-D launch of depth 1 becomes a 2-D one'],
        ['large_group_halved', 'A group of more than 256 items in x is split in two'],
        ['tall_group_halved', 'A group of more than 64 items in y is split in two'],
        ['odd_group_broken_up', 'A group of odd width runs as groups of width 1'],
    ],
    'indexing.many_groups': [
        ['group_count_wraps', 'The number of groups in x wraps at 65,535'],
        ['z_group_count_clamped', 'No more than 65,535 groups run in z'],
        ['split_launch_shows', 'Group ids in y start again after 65,535'],
    ],
    'indexing.dimension_loops': [['dimension_taken_for_zero', 'A dimension that is a loop counter is taken for 0']],
    'indexing.linear_ids': [['linear_id_with_offset', 'get_global_linear_id includes the offset', POCL_7]],
    'indexing.linear_index': [
        ['index_through_float', 'An index passes through a float'],
        ['ignored_early_return', 'The first item past a bounds check runs on'],
    ],
    'indexing.float_index': [['float_truncated', 'An index is rounded towards zero on its way to float']],
    'indexing.size_beyond_32_bits': [['signed_32_bit_size', 'get_global_size passes through an int']],
    'offset.global_id': [
        ['dropped_offset', 'The global offset is ignored'],
        ['dropped_z_offset', 'The offset in z is ignored'],
        ['swapped_offsets', 'The offsets in y and z change places'],
        ['offset_in_whole_groups', 'The offset in x is rounded down to whole groups'],
        ['offset_needs_local_size', 'The offset in x is ignored when the driver chooses the local size'],
    ],
    'offset.one_dimension': [['offset_needs_x', 'The offset is ignored when it is 0 in x']],
    'offset.beyond_32_bits': [
        ['y_offset_16_bits', 'The offset in y is cut to 16 bits'],
        ['signed_32_bit_offset', 'The offset passes through an int'],
        ['signed_32_bit_id', 'get_global_id passes through an int'],
        ['unsigned_32_bit_id', 'get_global_id passes through a uint'],
    ],

    'barrier.local_exchange': [
        ['dropped_barrier', 'barrier does nothing'],
        ['flipped_bit', 'One bit of every output is flipped'],
        ['store_past_end', 'A kernel changes a byte after its output'],
        ['store_before_start', 'A kernel changes the byte before its output'],
        ['short_read', 'A read loses its last four bytes'],
    ],
    'barrier.work_group_barrier': [['dropped_work_group_barrier', 'work_group_barrier does nothing', POCL_7]],
    'barrier.global_exchange': [['dropped_global_barrier', 'A barrier for global memory alone does nothing']],
    'collective.local_vote': [['ignored_last_voter', "A vote leaves out the group's last item"]],
    'collective.vote_in_turn': [['vote_reads_low_byte', 'work_group_any reads only the low byte', POCL_7]],
    'collective.reduce': [
        ['reduce_max_counts_zero', 'The greatest float of a group is never below 0', POCL_7],
        ['reduce_min_signed', 'The least uint of a group is found by signed comparison', POCL_7],
        ['reduce_ignores_last_item', "A group's sum of ints leaves out its last item", POCL_7],
        ['reduce_stops_at_128', "A group's sum of ints leaves out items from 128 on", POCL_7],
    ],
    'collective.scan': [['scan_identity_zero', 'An exclusive scan for the least int starts with 0', POCL_7]],
    'collective.broadcast': [['broadcast_ignores_z', 'A 3-D broadcast of a ulong ignores z', POCL_7]],
    'collective.sub_group_scan': [['sub_group_scan_inclusive', 'An exclusive sum of ints is inclusive', POCL_7]],
    'collective.sub_group_broadcast': [
        ['sub_group_broadcast_32_bits', 'A broadcast cuts a long to 32 bits', POCL_7],
    ],
    'collective.sub_group_shuffle': [['shuffle_within_quads', 'shuffle_xor uses two bits of its mask', POCL_7]],
    'collective.atomic_global': [
        ['atomic_sub_slow_and_not_atomic', 'atomic_sub is a load, a pause and a store', RACES],
        ['atomic_xor_returns_new', 'atomic_xor on an int returns the new value'],
        ['atomic_add_32_bits', 'atom_add on a ulong changes only the low half'],
    ],
    'collective.atomic_float': [['float_xchg_converts', 'atomic_xchg on a float drops the fraction']],
    'collective.atomic_contention': [['atomic_add_not_atomic', 'atomic_add is a load, a pause and a store', RACES]],
    'collective.atomic_local': [
        ['atomic_max_signed', 'atomic_max on a local uint compares with sign'],
        ['cmpxchg_compares_32_bits', 'atom_cmpxchg on a local long compares only the low half'],
    ],

    'arithmetic.carry_64': [['lost_carry', '64-bit sums and products lose the carry out of the low half']],
    'arithmetic.printf_64': [['narrow_printf', 'printf shows 32 bits of a ulong']],
    'arithmetic.arguments': [
        ['argument_32_bits', 'An 8-byte argument loses its high half'],
        ['short_argument_swapped', 'The bytes of a 2-byte argument change places'],
        ['argument_32_bytes', 'An argument loses all but its first 32 bytes'],
        ['late_argument_lost', 'Values after the 16th argument are 0'],
    ],
    'arithmetic.integer_built_ins': [
        ['mul_hi_loses_carry', 'mul_hi on ulong loses the carry from the low half'],
        ['add_sat_short_of_minimum', 'add_sat on short stops at -32767'],
        ['rotate_count_not_wrapped', 'rotate of a uchar by 8 gives 0'],
        ['clz_of_zero', 'clz of a uint 0 is 31'],
        ['abs_saturates', 'abs of INT_MIN is INT_MAX'],
        ['hadd_overflows', 'hadd on uint overflows'],
        ['mad24_unsigned', 'mad24 on int takes its factors as unsigned'],
        ['popcount_32_bits', 'popcount on long counts the low half'],
        ['upsample_extends_sign', 'upsample to long extends the sign of the low half'],
        ['clamp_ignores_scalar_top', 'clamp of a uint4 between scalars has no upper bound'],
        ['sub_sat_wraps_in_lane_3', 'sub_sat on uint4 wraps in the last lane'],
    ],
    'arithmetic.conversions': [
        ['convert_ties_away', 'convert_int_rte rounds ties away from zero'],
        ['convert_sat_wraps', 'convert_uchar_sat wraps an int above 255'],
        ['convert_rounds_twice', 'A ulong goes to float by way of double'],
        ['convert_short_sat_wraps', 'convert_short_sat wraps an int'],
        ['convert_vector_truncates', 'convert_int4_rte rounds towards zero', WIDTH_4],
    ],
    'arithmetic.saturated_nan': [['convert_nan_to_minimum', 'convert_int_sat turns NaN into INT_MIN']],
    'arithmetic.half_storage': [
        ['half_store_truncates', 'vstore_half rounds towards zero'],
        ['half_load_flushes', 'vload_half flushes denormals'],
    ],
    'arithmetic.float_basics': [
        ['denormals_flushed', 'Denormals are flushed, though the device says that it keeps them'],
        ['relaxed_math', 'Programs are built with -cl-fast-relaxed-math'],
        ['fma_unfused', 'fma on float rounds its product'],
        ['fmin_keeps_nan', 'fmin on float returns a NaN second operand'],
        ['rint_ties_away', 'rint on float rounds ties away from zero'],
        ['round_adds_half', 'round on float adds 0.5 and rounds down'],
        ['sqrt_inexact', 'sqrt on float is 4 ULP too high'],
        ['double_sqrt_in_float', 'sqrt on double is done in float'],
        ['fmax_is_fmin_in_lane_3', 'fmax on float4 gives the lesser in the last lane', WIDTH_4],
    ],
    'arithmetic.float_bulk': [['sqrt_rarely_wrong', 'sqrt is wrong for one float in 4096']],
    'arithmetic.float_literals': [
        ['unsigned_zeros', 'The optimizer ignores the sign of zero'],
        ['single_precision_literals', 'Double literals are rounded to float'],
    ],
    'arithmetic.math_everyday': [
        ['exp_inexact', 'exp on float is 4 ULP too high'],
        ['sin_reduces_naively', 'sin on float reduces large angles with a rounded pi'],
        ['pow_of_negative', 'pow on float ignores the sign of its base'],
        ['log2_inexact', 'log2 on float is 8 ULP too far from zero'],
        ['double_exp_in_float', 'exp on double is done in float'],
        ['hypot_overflows', 'hypot on float overflows in its squares'],
        ['fmod_by_division', 'fmod on float subtracts a rounded multiple'],
    ],
    'arithmetic.geometry': [['dot_drops_lane_3', 'dot on float4 leaves out the last lane']],
    'arithmetic.math': [['fract_reaches_one', 'fract of a tiny negative float is 1', SHARD_OF_FRACT]],
    'arithmetic.math_denormals': [
        ['vector_frexp_flushes', 'frexp on vectors takes a denormal for 0', { variant: 'frexp_exponent-float2' }],
    ],

    'memory.own_address': [
        ['aliased_addresses', 'Two words 2 MiB apart are one'],
        ['bit_stuck_at_1', 'One bit of a large buffer is always 1'],
        ['far_bit_stuck_at_1', 'One bit 200 MiB into a buffer is always 1', { profile: 'deep' }],
        ['stale_argument', 'An 8-byte argument keeps its value from the launch before'],
    ],
    'memory.random': [
        ['last_bit_stuck_at_0', 'The last bit of a large buffer is always 0'],
        ['one_flip', 'One bit of one large buffer flips, once'],
    ],
    'memory.moving_inversions': [
        ['bridged_bits', 'Two neighbouring bits of a large buffer are 1 if either is'],
    ],
    'memory.vector_access': [
        ['vload3_skips_an_element', 'vload3 finds the second vector of floats at a stride of 4'],
        ['vload4_swaps_ints', 'vload4 on global ints swaps the last two'],
        ['vstore3_stores_4', 'vstore3 stores a fourth uchar'],
        ['vload4_aligns_down', 'vload4 on local floats rounds its address down to 16 bytes'],
    ],
    'memory.async_copy': [
        ['async_copy_whole_rounds', 'A copy of uchars stops at the last multiple of the group size'],
        ['async_copy_stops_at_256', 'A copy of uchars stops after 256'],
        ['async_scatter_ignores_stride', 'A strided copy of uint4 to global memory ignores the stride'],
        ['local_argument_too_small', 'A local array gets half its size, and overlaps the next'],
    ],
    'memory.queue_order': [['queued_launch_lost', 'A launch is lost if the host did not wait for the one before']],
    'memory.transfers': [
        ['write_aligns_down', 'A write to an odd offset lands a byte early'],
        ['long_write_whole_words', 'A write of more than 4 KiB loses the bytes after its last word'],
        ['long_read_aligns_down', 'A read of more than 1 MiB rounds its offset down to a word'],
        ['copy_loses_odd_byte', 'A copy of odd size loses its last byte'],
        ['copy_offset_16_bits', "A copy's source offset is cut to 16 bits"],
        ['copy_stops_at_1_mib', 'A copy stops after 1 MiB'],
        ['copy_within_buffer_skipped', 'A copy within one buffer does nothing'],
        ['fill_pattern_16_bytes', 'A fill repeats only the first 16 bytes of its pattern'],
        ['long_fill_stops_short', 'A fill of more than 4 KiB with a 4-byte pattern loses its last'],
        ['rectangle_one_pitch', "Writing a rectangle uses the buffer's pitch for the host too"],
        ['rectangle_ignores_column', 'Reading a rectangle ignores its first column number'],
        ['rectangle_loses_last_row', 'Copying a rectangle loses its last row'],
        ['rectangle_ignores_slice_pitch', "Copying a box ignores the source's slice pitch"],
        ['map_aligns_down', 'A mapping for reading rounds its offset down to 64 bytes'],
        ['unmap_loses_last_byte', 'The last byte written to a mapping is lost'],
        ['initial_contents_lost', 'CL_MEM_COPY_HOST_PTR copies nothing'],
    ],

    'image.read': [['bgra_is_rgba', 'Red and blue change places in a BGRA image']],
    'image.border': [['border_is_edge', 'A read outside an image gives the nearest pixel, and not the border']],
    'image.write': [['image_write_scaled_by_254', 'A colour is stored as 254/255 of its value']],
    'image.read_write': [['image_write_overtakes_read', 'A read gives the pixel that a later write stores', { variant: '2d-rgba-float' }]],
    'image.nearest': [['repeat_is_mirrored', 'A repeating sampler mirrors']],
    'image.linear': [['linear_is_nearest', 'A linear sampler takes the nearest pixel']],
    'image.mixed_samplers': [['sampler_argument_has_no_border', 'A sampler that is an argument gives the edge for the border']],
    'image.queries': [['image_height_is_width', 'get_image_height gives the width', { variant: '2d-rgba-float' }]],
    'image.large': [['image_coordinate_12_bits', 'A column number is cut to 12 bits', { variant: '8192x3*' }]],
    'image.updates': [['stale_image', 'A kernel still sees the pixels from before a copy', { variant: '2d-*' }]],
    'image.fill': [['image_fill_loses_last_row', 'A fill of an image loses its last row', { variant: '2d-rgba-half_float' }]],
    'image.transfers': [
        ['image_read_ignores_pitch', "Reading an image ignores the host's pitch"],
        ['image_copy_ignores_origin', "A copy between images starts at the source's corner"],
        ['image_map_ignores_column', 'A mapping of an image starts at its first column', { variant: 'read-mapped-3d-*' }],
        ['new_image_ignores_pitch', "An image made from the host's memory ignores its pitch", { variant: '*-copied-2d-*' }],
    ],

    'runtime.sub_buffers': [['sub_buffer_starts_at_page', "A sub-buffer's origin is rounded down to 4 KiB"]],
    'runtime.rectangles': [
        ['rectangle_within_first_row_only', 'A box within one buffer copies one row of each slice', { variant: 'buffer-*' }],
    ],
    'runtime.fills': [['fill_pattern_16_bytes', 'A fill repeats only the first 16 bytes of its pattern']],
    'runtime.maps': [['discarding_map_aligns_down', 'A mapping that discards rounds its offset down to 64 bytes']],
    'runtime.svm': [
        ['svm_copy_loses_odd_byte', 'A copy of SVM of odd size loses its last byte', { variant: 'coarse-*' }],
        ['svm_fill_pattern_16_bytes', 'A fill of SVM repeats only 16 bytes of its pattern', { variant: 'coarse-*' }],
    ],
    'runtime.svm_pointers': [['svm_address_aligned_down', "A host's address is rounded down to 8 bytes"]],
    'runtime.svm_atomics': [['svm_cache_overwrites_host', "The device's cache overwrites what the host added", POCL_7]],
    'runtime.user_events': [['only_first_event_awaited', 'A launch waits for only the first of its events', { variant: 'launch' }]],
    'runtime.callbacks': [['callback_at_once', 'A callback comes as soon as it is set', { variant: 'complete' }]],
    'runtime.release_in_callback': [['callback_twice', 'Each callback comes twice', { ...POCL_7, variant: 'user-event' }]],
    'runtime.two_queues': [['only_user_events_awaited', "A launch does not wait for other commands' events"]],
    'runtime.out_of_order': [['barrier_is_marker', 'A barrier holds back no later command', { variant: 'barriers' }]],
    'runtime.link': [['static_functions_merged', 'Static functions of one name become one', { variant: 'library' }]],
    'runtime.binary': [['binary_loses_constants', 'A binary loses its constant table', { variant: 'executable' }]],
    'runtime.spirv': [['spirv_shift_loses_sign', 'OpShiftRightArithmetic shifts in zeros', POCL_7]],
    'runtime.printf': [['printf_keeps_both_percents', 'printf writes %% as it stands']],
    'runtime.struct_arguments': [['struct_argument_loses_tail', 'A struct argument loses its last four bytes']],
};

/** @type {PlantedFault[]} */
export const plantedFaults = Object.entries(faultsByCheck).flatMap(([check, rows]) =>
    rows.map(([name, meaning, more]) => ({ name, meaning, check, ...(DEEP_CHECKS.test(check) && { profile: 'deep' }), ...more })),
);

/** @typedef {import('../scenarios/support/runs.js').Report} Report */

/**
 * @param {PlantedFault} fault
 * @param {string[]} planted
 * @returns {import('../scenarios/support/programs.js').Layer}
 */
function layerFor(fault, planted) {
    const driver = fault.needsPocl7 ? pocl7Environment : fault.onOclgrind ? oclgrindEnvironment : poclEnvironment;
    return faultLayer({ faults: planted }, driver());
}

/**
 * @param {PlantedFault} fault
 * @param {string[]} checks
 * @returns {string[]} the flags that select its profile and variants, where a run has its check alone
 */
export function narrowing(fault, checks) {
    if (!checks.includes(fault.check)) return [];
    const profile = DEEP_CHECKS.test(fault.check) ? ['--profile', 'deep'] : [];
    return fault.variant ? [...profile, '--variant', `${fault.check}:${fault.variant}`] : profile;
}

/**
 * @param {PlantedFault} fault
 * @param {string[]} checks
 * @param {string[]} [flags]
 * @returns {Promise<{report: Report, fired: boolean}>}
 */
export async function runUnder(fault, checks, flags = []) {
    const layer = layerFor(fault, [fault.name]);
    const report = await runChecks(layer.env, checks, '--seed', SEED, ...narrowing(fault, checks), ...flags);
    return { report, fired: layer.notes().includes(fault.name) };
}

/** @type {Map<string, Promise<Report>>} */
const healthyRuns = new Map();

/**
 * The same run with nothing planted, made once for all the faults that share it.
 * @param {PlantedFault} fault
 * @param {string[]} checks none for the whole profile
 * @returns {Promise<Report>}
 */
export function runWithout(fault, checks) {
    const key = [Boolean(fault.needsPocl7), Boolean(fault.onOclgrind), ...checks, ...narrowing(fault, checks)].join();
    const run = healthyRuns.get(key) ?? runChecks(layerFor(fault, []).env, checks, '--seed', SEED, ...narrowing(fault, checks));
    healthyRuns.set(key, run);
    return run;
}
