package dev.weir.connectors.query;

import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NumericNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.math.BigInteger;

/** The jq library compares numbers as floats, and so would take neighbouring ids for one. These nodes fail instead. */
final class UnroundedNodes extends JsonNodeFactory {
    private static final long serialVersionUID = 1;
    private static final long LARGEST_EXACT = 1L << 53;

    @Override
    public NumericNode numberNode(long value) {
        return value >= -LARGEST_EXACT && value <= LARGEST_EXACT ? super.numberNode(value) : new LargeInteger(value);
    }

    @Override
    public ValueNode numberNode(BigInteger value) {
        return new HugeInteger(value);
    }

    private static IllegalArgumentException tooLarge(Object value) {
        return new IllegalArgumentException("jq would round " + value + " here; use tostring, or a mapping");
    }

    private static final class LargeInteger extends LongNode {
        private static final long serialVersionUID = 1;

        LargeInteger(long value) {
            super(value);
        }

        @Override
        public double doubleValue() {
            throw tooLarge(longValue());
        }
    }

    private static final class HugeInteger extends BigIntegerNode {
        private static final long serialVersionUID = 1;

        HugeInteger(BigInteger value) {
            super(value);
        }

        @Override
        public long longValue() {
            throw tooLarge(bigIntegerValue());
        }

        @Override
        public double doubleValue() {
            throw tooLarge(bigIntegerValue());
        }
    }
}
