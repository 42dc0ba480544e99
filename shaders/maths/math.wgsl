const ZERO = T(0.0);
const ONE = T(1.0);

// GPUs promise an accurate sine only within half a turn of zero.
fn sine(angle: T) -> T {
    return sin(angle - TAU * round(angle / TAU));
}

// A negative base has a real power only if that is whole.
fn raised(base: T, power: T) -> T {
    let parity = select(ZERO, 1.0 - 4.0 * fract(0.5 * power), fract(power) == ZERO);
    let real = pow(abs(base), power) * select(ONE, parity, base < ZERO);
    return select(select(real, ZERO, base == ZERO), ONE, power == ZERO);
}

fn value(cell: Cell, in: Inputs) -> T {
    let a = in.a;
    let b = in.b;
    switch in.operation {
        case OPERATION_GREATER: { return T(a > b); }
        case OPERATION_LESS: { return T(a < b); }
        case OPERATION_AT_LEAST: { return T(a >= b); }
        case OPERATION_AT_MOST: { return T(a <= b); }
        case OPERATION_EQUAL: { return T(a == b); }
        case OPERATION_UNEQUAL: { return T(a != b); }
        case OPERATION_AND: { return T(a != ZERO) * T(b != ZERO); }
        case OPERATION_OR: { return max(T(a != ZERO), T(b != ZERO)); }
        case OPERATION_IF: { return select(in.c, b, a != ZERO); }
        case OPERATION_FLOOR: { return floor(a); }
        case OPERATION_CEIL: { return ceil(a); }
        case OPERATION_ROUND: { return trunc(a) + sign(a) * T(abs(a - trunc(a)) >= T(0.5)); }
        case OPERATION_MODULO: { return select(a - abs(b) * floor(a / abs(b)), ZERO, b == ZERO); }
        case OPERATION_POW: { return raised(a, b); }
        case OPERATION_SQRT: { return sqrt(max(a, ZERO)); }
        case OPERATION_LOG: { return log(select(ONE, a, a > ZERO)); }
        case OPERATION_RADIANS: { return radians(a); }
        case OPERATION_SIN: { return sine(a); }
        case OPERATION_COS: { return sine(a + 0.5 * PI); }
        case OPERATION_TAN: { return tan(a - PI * round(a / PI)); }
        case OPERATION_ATAN2: { return atan2(a, select(b, ONE, abs(a) + abs(b) == ZERO)); }
        case OPERATION_MIX: { return mix(a, b, in.c); }
        default: {
            let share = saturate(select((in.c - a) / (b - a), step(b, in.c), a == b));
            return share * share * (3.0 - 2.0 * share);
        }
    }
}
