package dev.weir.schemas.json;

import com.networknt.schema.SchemaException;
import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.regex.RegularExpressions;
import java.util.regex.Pattern;

/** The validator's usual regular expression, which gives up where backtracking would take more than linear time. */
final class BoundedPattern implements RegularExpression {
    private static final int READS_PER_CHAR = 1000;

    private final String source;
    private final Pattern pattern;

    BoundedPattern(String source) {
        this.source = source;
        pattern = Pattern.compile(
                RegularExpressions.replaceLongformCharacterProperties(RegularExpressions.replaceDollarAnchors(source)));
    }

    @Override
    public boolean matches(String text) {
        return pattern.matcher(new CountedText(text)).find();
    }

    private final class CountedText implements CharSequence {
        private final String text;
        private long readsLeft;

        CountedText(String text) {
            this.text = text;
            readsLeft = (text.length() + 100L) * (READS_PER_CHAR + source.length());
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw new SchemaException("the pattern '" + source + "' takes too many steps to match");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
