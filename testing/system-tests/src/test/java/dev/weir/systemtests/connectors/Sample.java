package dev.weir.systemtests.connectors;

import dev.weir.pipeline.api.Message;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One message of the contracts, such as <code>{"n":13,"key":"k1","bad":true,"pad":""}</code>. */
public record Sample(int n, int padBytes) {
    static final int KEYS = 12;

    /** The small samples [from, to). */
    public static List<Sample> range(int from, int to) {
        return range(from, to, 0);
    }

    public static List<Sample> range(int from, int to, int padBytes) {
        return IntStream.range(from, to).mapToObj(n -> new Sample(n, padBytes)).toList();
    }

    public static List<Integer> numbers(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    /** The field {@code n}, which may be a number or its text. */
    public static int numberIn(Message message) {
        return Integer.parseInt(String.valueOf(((Map<?, ?>) message.structured()).get("n")));
    }

    public static int numberIn(byte[] json) {
        return numberIn(Message.of(json));
    }

    public static int numberIn(String json) {
        return numberIn(Message.of(json));
    }

    public String key() {
        return "k" + n % KEYS;
    }

    /** One in ten, which {@link OutputContract#outputThatRefusesBadSamples} refuses. */
    public boolean isBad() {
        return n % 10 == 3;
    }

    public String pad() {
        return "x".repeat(padBytes);
    }

    public String json() {
        return "{\"n\":" + n + ",\"key\":\"" + key() + "\",\"bad\":" + isBad() + ",\"pad\":\"" + pad() + "\"}";
    }

    public byte[] bytes() {
        return Message.of(json()).bytes();
    }
}
