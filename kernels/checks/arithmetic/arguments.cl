// Small and large arguments alternate, so that each needs padding before it. REAL is float or double.
typedef struct {
    char tag;
    long wide;
    short parts[3];
    int4 vector;
    uchar last;
} Record;

#define PUT(value) out[field++] = (value)
#define PUT2(v) PUT(v.s0), PUT(v.s1)
#define PUT3(v) PUT2(v), PUT(v.s2)
#define PUT4(v) PUT3(v), PUT(v.s3)
#define PUT8(v) PUT4(v.lo), PUT4(v.hi)

kernel void take_arguments(global long *out, char a, long b, uchar c, int d, short e, ulong f, ushort g,
                           REAL h, uint i, char3 j, long2 k, uchar16 l, short3 m, uint8 n, REAL_3 o, char p,
                           Record q, ulong4 r) {
    size_t field = 0;
    PUT(a), PUT(b), PUT(c), PUT(d), PUT(e), PUT(f), PUT(g), PUT(BITS_OF(h)), PUT(i);
    PUT3(j), PUT2(k), PUT8(l.lo), PUT8(l.hi), PUT3(m), PUT8(n);
    PUT(BITS_OF(o.x)), PUT(BITS_OF(o.y)), PUT(BITS_OF(o.z)), PUT(p);
    PUT(q.tag), PUT(q.wide), PUT(q.parts[0]), PUT(q.parts[1]), PUT(q.parts[2]), PUT4(q.vector), PUT(q.last);
    PUT4(r);
}
