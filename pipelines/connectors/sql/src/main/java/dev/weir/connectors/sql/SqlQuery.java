package dev.weir.connectors.sql;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement in JDBC's spelling, and how a message gives its values.
 *
 * @param slots for each {@code ?} of the statement, the index of its value
 * @param arity how many values it takes
 * @param keepsResult whether a processor puts its rows in the message
 */
record SqlQuery(
        String sql,
        List<Integer> slots,
        int arity,
        Optional<Mapping> arguments,
        Optional<Mapping> condition,
        boolean keepsResult) {
    /** First whatever hides a parameter: comments, strings and quoted names. Then a word, a parameter, or any character. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(?<comment>--[^\\n]*|/\\*.*?\\*/)|[eE]'(?:[^'\\\\]|\\\\.|'')*+'|'[^']*'|\"[^\"]*\"|`[^`]*`"
                    + "|(?<tag>\\$(?:[a-zA-Z_]\\w*)?\\$).*?\\k<tag>|\\w[\\w$]*|[$?](?<number>[1-9]\\d{0,4})|\\?\\?|.");

    /** MySQL escapes with backslashes, numbers no parameters, and reads a comment that starts with {@code !} or {@code +}. */
    private static final Pattern MYSQL_TOKEN = Pattern.compile(
            "(?s)(?<comment>(?:--(?=\\s)|#)[^\\n]*|/\\*(?![!+]|M!).*?\\*/)|/\\*.*?\\*/|'(?:[^'\\\\]|\\\\.)*+'"
                    + "|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|.");

    static SqlQuery of(SqlDialect dialect, String source, Optional<Mapping> arguments) {
        return parse(dialect, source, arguments, !dialect.isPostgres());
    }

    /** As Benthos builds a select: {@code ?} is a parameter in PostgreSQL too, whose operator is then written twice. */
    static SqlQuery withQuestionMarks(SqlDialect dialect, String source, Optional<Mapping> arguments) {
        return parse(dialect, source, arguments, true);
    }

    private static SqlQuery parse(
            SqlDialect dialect, String source, Optional<Mapping> arguments, boolean questionMarks) {
        boolean mysql = dialect == SqlDialect.MYSQL;
        StringBuilder sql = new StringBuilder();
        List<Integer> slots = new ArrayList<>();
        int arity = 0;
        boolean ended = false;
        for (Matcher token = (mysql ? MYSQL_TOKEN : TOKEN).matcher(source); token.find(); ) {
            String text = token.group();
            if (text.equals(";") || text.isBlank() || token.group("comment") != null) {
                ended |= text.equals(";");
                sql.append(' ');
            } else if (ended) {
                throw new IllegalArgumentException("a query is one statement; list further ones under queries");
            } else if (text.startsWith("?") && !questionMarks) {
                // In PostgreSQL it is an operator, which JDBC wants doubled.
                sql.append(text.replace("?", "??"));
            } else if (text.equals("?") || (!mysql && token.group("number") != null)) {
                int number = text.equals("?") ? arity + 1 : Integer.parseInt(token.group("number"));
                arity = Math.max(arity, number);
                slots.add(number - 1);
                sql.append('?');
            } else {
                sql.append(text);
            }
        }
        if (arity > 0 && arguments.isEmpty()) {
            throw new IllegalArgumentException("a query with parameters needs an args_mapping");
        }
        return new SqlQuery(sql.toString().strip(), slots, arity, arguments, Optional.empty(), true);
    }

    SqlQuery onlyWhen(Optional<Mapping> when) {
        return new SqlQuery(sql, slots, arity, arguments, when, keepsResult);
    }

    SqlQuery execOnly(boolean discardsResult) {
        return new SqlQuery(sql, slots, arity, arguments, condition, !discardsResult);
    }

    /** Throws {@link IllegalArgumentException} if the condition fails. */
    boolean appliesTo(List<Message> batch, int index) {
        if (condition.isEmpty()) {
            return true;
        } else if (condition.get().query(batch, index) instanceof Boolean applies) {
            return applies;
        }
        throw new IllegalArgumentException("when must give true or false");
    }

    /** Throws {@link IllegalArgumentException} if the mapping fails, or gives something else than the statement takes. */
    List<?> valuesOf(List<Message> batch, int index) {
        Object result = arguments.isPresent() ? arguments.get().query(batch, index) : List.of();
        if (result instanceof List<?> values && values.size() == arity) {
            return values;
        }
        throw new IllegalArgumentException("args_mapping must give an array of " + arity + " values, but gives "
                + (result instanceof List<?> values ? values.size() : "no array"));
    }
}
