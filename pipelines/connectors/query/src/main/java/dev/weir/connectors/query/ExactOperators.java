package dev.weir.connectors.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.misc.JsonNodeUtils;
import net.thisptr.jackson.jq.internal.operators.BinaryOperator;
import net.thisptr.jackson.jq.internal.operators.MinusOperator;
import net.thisptr.jackson.jq.internal.operators.MultiplyOperator;
import net.thisptr.jackson.jq.internal.operators.PlusOperator;
import org.jspecify.annotations.Nullable;

/**
 * The jq library lets sums, differences and products of integers wrap around at 64 bits. It has no way to replace an
 * operator, so this does that in its compiled trees.
 */
final class ExactOperators {
    private static final int MOST_BITS = 1024;
    private static final UnroundedNodes NODES = new UnroundedNodes();
    private static final Map<Class<?>, java.util.function.BinaryOperator<BigInteger>> EXACT = Map.of(
            PlusOperator.class,
            BigInteger::add,
            MinusOperator.class,
            BigInteger::subtract,
            MultiplyOperator.class,
            BigInteger::multiply);

    private record Exact(BinaryOperator original, java.util.function.BinaryOperator<BigInteger> onIntegers)
            implements BinaryOperator {
        @Override
        public JsonNode apply(ObjectMapper mapper, JsonNode left, JsonNode right) throws JsonQueryException {
            if (!left.isIntegralNumber() || !right.isIntegralNumber()) {
                return original.apply(mapper, left, right);
            }
            BigInteger result = onIntegers.apply(left.bigIntegerValue(), right.bigIntegerValue());
            if (result.bitLength() > MOST_BITS) {
                throw new JsonQueryException("the result of " + image() + " has more than " + MOST_BITS + " bits");
            }
            return result.bitLength() < Long.SIZE
                    ? JsonNodeUtils.asNumericNode(result.longValue())
                    : NODES.numberNode(result);
        }

        @Override
        public String image() {
            return original.image();
        }
    }

    private ExactOperators() {}

    /** Changes a query, or a collection of functions, in place. */
    static <T> T installedIn(T tree) {
        try {
            visit(tree, Collections.newSetFromMap(new IdentityHashMap<>()));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return tree;
    }

    private static void visit(@Nullable Object node, Set<Object> seen) throws IllegalAccessException {
        if (node == null || node instanceof Scope || node instanceof JsonNode || !seen.add(node)) {
            return;
        }
        if (node instanceof Iterable<?> children) {
            for (Object child : children) {
                visit(child, seen);
            }
        }
        for (Class<?> type = node.getClass();
                type.getName().startsWith(Scope.class.getPackageName());
                type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    Object value = field.get(node);
                    var exact = value == null ? null : EXACT.get(value.getClass());
                    if (exact != null && value instanceof BinaryOperator original) {
                        field.set(node, new Exact(original, exact));
                    } else {
                        visit(value, seen);
                    }
                }
            }
        }
    }
}
