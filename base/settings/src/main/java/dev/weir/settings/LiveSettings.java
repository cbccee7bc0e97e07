package dev.weir.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Settings whose {@linkplain Setting#dynamic dynamic} ones change while their owner runs. Safe to use from any thread. */
public final class LiveSettings {
    private final Settings initial;
    private final List<Consumer<Settings>> watchers = new ArrayList<>();
    private volatile Settings current;

    public LiveSettings(Settings initial) {
        this.initial = initial;
        current = initial;
    }

    /** As they were given at the start. */
    public Settings initial() {
        return initial;
    }

    public Settings current() {
        return current;
    }

    public <T> T get(Setting<T> setting) {
        return current.get(setting);
    }

    /** A value that is computed once for each change, so that reading it costs next to nothing. */
    public <T> Supplier<T> derive(Function<Settings, T> compute) {
        AtomicReference<T> derived = new AtomicReference<>();
        watch(settings -> derived.set(compute.apply(settings)));
        return () -> requireNonNull(derived.get());
    }

    /** Calls the watcher now, and after each change for as long as this object lives. It must not block. */
    public synchronized void watch(Consumer<Settings> watcher) {
        watchers.add(watcher);
        watcher.accept(current);
    }

    /** Returns once every watcher has heard. Only dynamic settings may differ from the initial ones. */
    public synchronized void update(Settings next) {
        for (Setting<?> setting : initial.catalog().settings()) {
            if (!setting.isDynamic() && !next.get(setting).equals(initial.get(setting))) {
                throw new IllegalArgumentException(setting + " is not dynamic");
            }
        }
        current = next;
        watchers.forEach(watcher -> watcher.accept(next));
    }
}
