package dev.weir.connectors.query;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.function.ArgumentConstraint;
import io.burt.jmespath.function.Function;
import io.burt.jmespath.function.FunctionArgument;
import io.burt.jmespath.function.FunctionRegistry;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** A function of JMESPath that is exact for integers. The library computes with floats, and still does for all else. */
record ExactFunction(Function library, java.util.function.Function<Object, Optional<BigInteger>> exactly)
        implements Function {
    private static final FunctionRegistry DEFAULTS = FunctionRegistry.defaultRegistry();

    static final FunctionRegistry REGISTRY = DEFAULTS.extend(
            new ExactFunction(DEFAULTS.getFunction("sum"), ExactFunction::sumOf),
            new ExactFunction(DEFAULTS.getFunction("avg"), ExactFunction::wholeMeanOf),
            new ExactFunction(
                    DEFAULTS.getFunction("abs"), value -> integerOf(value).map(BigInteger::abs)),
            new ExactFunction(DEFAULTS.getFunction("ceil"), ExactFunction::integerOf),
            new ExactFunction(DEFAULTS.getFunction("floor"), ExactFunction::integerOf),
            new ExactFunction(DEFAULTS.getFunction("to_number"), ExactFunction::integerIn));

    static Optional<BigInteger> integerOf(Object value) {
        return value instanceof Long small
                ? Optional.of(BigInteger.valueOf(small))
                : value instanceof BigInteger large ? Optional.of(large) : Optional.empty();
    }

    @Override
    public String name() {
        return library.name();
    }

    @Override
    public ArgumentConstraint argumentConstraints() {
        return library.argumentConstraints();
    }

    @Override
    @SuppressWarnings("unchecked") // Its runtime's values are plain objects.
    public <T> T call(Adapter<T> runtime, List<FunctionArgument<T>> arguments) {
        T rounded = library.call(runtime, arguments);
        return exactly.apply(arguments.get(0).value())
                .map(exact -> (T) (exact.bitLength() < Long.SIZE ? (Object) exact.longValue() : exact))
                .orElse(rounded);
    }

    private static Optional<BigInteger> integerIn(Object value) {
        return value instanceof String text && text.matches("-?(0|[1-9]\\d{0,999})")
                ? integerOf(requireNonNull(Json.parse(Json.toBytes(text))))
                : Optional.empty();
    }

    private static Optional<BigInteger> sumOf(Object numbers) {
        Optional<BigInteger> sum = Optional.of(BigInteger.ZERO);
        for (Object number : (List<?>) numbers) {
            sum = sum.flatMap(soFar -> integerOf(number).map(soFar::add));
        }
        return sum;
    }

    private static Optional<BigInteger> wholeMeanOf(Object numbers) {
        BigInteger count = BigInteger.valueOf(((List<?>) numbers).size());
        return sumOf(numbers)
                .filter(sum -> count.signum() > 0 && sum.mod(count).signum() == 0)
                .map(sum -> sum.divide(count));
    }
}
