package dev.weir.bloblang.value;

/**
 * For the steps whose time can grow faster than their input. In {@linkplain MemoryBudget#openWatched watched} work, these
 * let the watchdog end such a step. Other work is not limited.
 */
public final class SlowSteps {
    /** About a second's worth. */
    private static final long MAX_COMPARISONS = 1_000_000_000;

    private static final int READS_BETWEEN_CHECKS = 64;

    private SlowSteps() {}

    public static void checkTime() {
        Runnable watchdog = MemoryBudget.currentWatchdog();
        if (watchdog != null) {
            watchdog.run();
        }
    }

    /** The JDK's search cannot be stopped, and may compare the whole part at every place. */
    public static void beforeSearch(String text, String part) {
        Runnable watchdog = MemoryBudget.currentWatchdog();
        if (watchdog != null) {
            watchdog.run();
            if ((long) (text.length() - part.length()) * part.length() > MAX_COMPARISONS) {
                throw EvaluationFailure.tooLarge(
                        "looking for %d bytes in %d may take too long".formatted(part.length(), text.length()));
            }
        }
    }

    /** For a matcher, which may run its whole pattern for each character that it reads. */
    public static CharSequence watched(String text) {
        Runnable watchdog = MemoryBudget.currentWatchdog();
        return watchdog == null ? text : watched(text, READS_BETWEEN_CHECKS, watchdog);
    }

    /** Runs the action at every so many reads of a character. */
    public static CharSequence watched(String text, long period, Runnable action) {
        return new WatchedText(text, period, action);
    }

    private static final class WatchedText implements CharSequence {
        private final String text;
        private final Runnable watchdog;
        private final long period;
        private long readsLeft;

        WatchedText(String text, long period, Runnable watchdog) {
            this.text = text;
            this.period = period;
            this.readsLeft = period;
            this.watchdog = watchdog;
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft == 0) {
                readsLeft = period;
                watchdog.run();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
