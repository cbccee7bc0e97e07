package dev.weir.bloblang.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** XML as objects: {@code -name} is an attribute, {@code #text} the text beside them, and an array a repeated element. */
public final class Xml {
    private static final String TEXT = "#text";
    private static final Pattern NAME = Pattern.compile("[\\p{L}_:][\\p{L}\\p{N}_:.-]*");

    private Xml() {}

    /** {@code scalar} converts each piece of text. Document types are not read, so nothing is fetched or expanded. */
    public static Map<String, Object> read(byte[] xml, Function<String, Object> scalar) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        // As in Benthos, a prefix is dropped whether or not it is declared, and a declaration is an attribute.
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        int start = 0;
        while (start < xml.length && Character.isWhitespace(xml[start])) {
            start++;
        }
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            return Map.copyOf(childrenOf(
                    factory.createXMLStreamReader(new ByteArrayInputStream(withQuotes(xml, start))), scalar, 0));
        } catch (XMLStreamException e) {
            throw new EvaluationFailure(
                    "invalid XML: " + String.valueOf(e.getMessage()).replace('\n', ' '));
        }
    }

    /** Without an indent there are no line breaks either. */
    public static byte[] write(Map<String, @Nullable Object> document, @Nullable String indent) {
        StringBuilder out = new StringBuilder();
        if (document.size() == 1 && !(document.values().iterator().next() instanceof List)) {
            document.forEach((name, value) -> element(out, name, value, indent, 0));
        } else {
            element(out, "doc", document, indent, 0);
        }
        return Utf8.toValid(out.toString()).getBytes(UTF_8);
    }

    private static Map<String, Object> childrenOf(XMLStreamReader in, Function<String, Object> scalar, int depth)
            throws XMLStreamException {
        if (depth == MappingLimits.MAX_DEPTH) {
            throw new EvaluationFailure("the XML is nested more than " + MappingLimits.MAX_DEPTH + " deep");
        }
        MemoryBudget budget = MemoryBudget.current();
        Map<String, Object> children = new HashMap<>();
        for (int i = 0; depth > 0 && i < in.getAttributeCount(); i++) {
            children.put(
                    budget.charged("-" + withoutPrefix(in.getAttributeLocalName(i))),
                    budget.charged(scalar.apply(in.getAttributeValue(i))));
        }
        Map<String, List<Object>> elements = new HashMap<>();
        StringBuilder text = new StringBuilder();
        while (in.hasNext() && in.next() != XMLStreamConstants.END_ELEMENT) {
            if (in.isStartElement()) {
                List<Object> named = elements.computeIfAbsent(withoutPrefix(in.getLocalName()), name -> {
                    budget.charge(Weights.ARRAY + Weights.FIELD);
                    return new ArrayList<>(1);
                });
                budget.charge(Weights.ELEMENT);
                Map<String, Object> child = childrenOf(in, scalar, depth + 1);
                named.add(
                        Set.of(TEXT).containsAll(child.keySet())
                                ? child.getOrDefault(TEXT, "")
                                : budget.charged(child));
            } else if (in.isCharacters()) {
                text.append(in.getText());
            }
        }
        elements.forEach((name, all) -> children.put(name, all.size() == 1 ? all.get(0) : all));
        if (!text.toString().isBlank()) {
            children.put(TEXT, budget.charged(scalar.apply(text.toString().strip())));
        }
        return children;
    }

    /** Benthos takes an attribute whose value has no quotes, and the JDK's parser cannot be told to. */
    private static byte[] withQuotes(byte[] xml, int start) {
        String text = new String(xml, start, xml.length - start, ISO_8859_1);
        StringBuilder quoted = new StringBuilder();
        int copied = 0;
        for (int at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at)) {
            String end = text.startsWith("<!--", at) ? "-->" : text.startsWith("<![CDATA[", at) ? "]]>" : "";
            if (!end.isEmpty()) {
                at = endOf(text, end, at);
                continue;
            }
            while (at < text.length() && text.charAt(at) != '>') {
                char next = text.charAt(at++);
                if (next == '"' || next == '\'') {
                    at = endOf(text, String.valueOf(next), at);
                } else if (next == '=') {
                    int value = at;
                    while (at < text.length()
                            && (Character.isLetterOrDigit(text.charAt(at)) || "_:.-".indexOf(text.charAt(at)) >= 0)) {
                        at++;
                    }
                    if (at > value) {
                        quoted.append(text, copied, value)
                                .append('"')
                                .append(text, value, at)
                                .append('"');
                        copied = at;
                    }
                }
            }
        }
        return quoted.append(text, copied, text.length()).toString().getBytes(ISO_8859_1);
    }

    private static int endOf(String text, String mark, int from) {
        int at = text.indexOf(mark, from);
        return at < 0 ? text.length() : at + mark.length();
    }

    private static String withoutPrefix(String name) {
        return name.substring(name.indexOf(':') + 1);
    }

    private static void element(
            StringBuilder out, String name, @Nullable Object value, @Nullable String indent, int depth) {
        if (value instanceof List<?> repeated && !repeated.isEmpty()) {
            repeated.forEach(each -> element(out, name, each, indent, depth));
            return;
        }
        Map<String, @Nullable Object> object = value instanceof Map
                ? Values.object(value)
                : Collections.singletonMap(TEXT, value instanceof List ? null : value);
        List<String> keys = Comparison.sortedKeys(object);
        MappingLimits.checkTextLength(indent == null ? 0 : (double) indent.length() * depth);
        String margin = indent == null ? "" : "\n" + indent.repeat(depth);
        out.append(out.isEmpty() ? "" : margin).append('<').append(checked(name));
        keys.stream()
                .filter(key -> key.startsWith("-"))
                .forEach(key -> MappingLimits.checkTextLength(
                        out.append(" %s=\"%s\"".formatted(checked(key.substring(1)), escape(object.get(key))))
                                .length()));
        int contentStart = out.length() + 1;
        int childrenStart = out.append('>').append(escape(object.get(TEXT))).length();
        keys.stream()
                .filter(key -> !key.startsWith("-") && !key.equals(TEXT))
                .forEach(key -> element(out, key, object.get(key), indent, depth + 1));
        if (out.length() == contentStart) {
            out.insert(contentStart - 1, '/');
        } else {
            out.append(out.length() == childrenStart ? "" : margin)
                    .append("</")
                    .append(name)
                    .append('>');
        }
        MappingLimits.checkTextLength(out.length());
    }

    private static String checked(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new EvaluationFailure(Quoting.excerpt(name) + " cannot be a name in XML");
        }
        return name;
    }

    private static String escape(@Nullable Object value) {
        return value == null ? "" : Html.escape(Values.toText(value));
    }
}
