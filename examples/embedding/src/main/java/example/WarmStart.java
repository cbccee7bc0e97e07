package example;

import dev.weir.embedded.Weir;
import java.util.Arrays;

/** Prints how long {@code Weir.start()} takes once the JVM has started a few brokers. */
public final class WarmStart {
    private static final int WARM_UPS = 10;
    private static final int MEASURED = 50;

    private WarmStart() {}

    public static void main(String[] args) {
        double[] millis = new double[WARM_UPS + MEASURED];
        for (int i = 0; i < millis.length; i++) {
            long beganNanos = System.nanoTime();
            Weir weir = Weir.start();
            millis[i] = (System.nanoTime() - beganNanos) / 1e6;
            weir.close();
        }
        double[] warm = Arrays.stream(millis).skip(WARM_UPS).sorted().toArray();
        System.out.printf(
                "First start %.0f ms, second %.0f ms. Of %d warm starts: median %.1f ms, slowest %.1f ms%n",
                millis[0], millis[1], MEASURED, warm[MEASURED / 2], warm[MEASURED - 1]);
    }
}
