package dev.weir.pipeline.api;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** What a pipeline offers to one of its components. Only Weir implements it, and later versions may add methods. */
public interface Context {
    /** Where the component stands in the config, such as {@code root.pipeline.processors.1}. */
    String path();

    /** Named after the component's label or path. */
    Logger logger();

    /** One line about a failure and its causes, with the config's secrets removed. Log this and not the exception. */
    String describe(Throwable failure);

    /**
     * Builds a child processor; call it from the factory. The child has its own metrics, flags messages in place of
     * throwing, and is closed by the pipeline.
     */
    Processor processor(ProcessorConfig config);

    /** Builds child processors and {@linkplain Processor#chain chains} them. */
    default Processor processors(List<ProcessorConfig> configs) {
        return Processor.chain(configs.stream().map(this::processor).toList());
    }

    /** Builds the bare {@code branch} that a processor resource is. Throws {@link IllegalArgumentException} if it is none. */
    @Internal
    Processor branchResource(String label);

    /** The one instance that all who name it share; call it from the factory. The pipeline closes it. */
    <T> T resource(Resource<T> resource);

    /**
     * The pipeline's one instance of a class, through which components find each other; call it from the factory. Outputs
     * are built before inputs.
     */
    <T> T shared(Class<T> type, Supplier<T> ifFirst);

    /** Returns the function that records a time, in nanoseconds, in a summary. */
    LongConsumer timer(String name, Map<String, String> labels);

    /** Returns the function that adds to a counter. Every series also carries the component's label and path. */
    LongConsumer counter(String name, Map<String, String> labels);

    /** As {@link #counter}, for amounts that need not be whole. */
    DoubleConsumer sum(String name, Map<String, String> labels);

    /** Exports a value, which is read on the scraping thread, until the returned action is run. */
    Runnable gauge(String name, Map<String, String> labels, DoubleSupplier value);

    /** The addresses for a Kafka component that names none. Empty if there are none. */
    List<String> defaultBrokers();

    /** The URL for a component that needs a schema registry and names none. */
    Optional<String> defaultRegistry();

    /** The unresolved address of the {@code http} block, for an input that serves and names none. */
    Optional<InetSocketAddress> defaultHttpAddress();

    /** Whether records wait in a {@code system_window}, so that there is hardly a moment when none is under way. */
    boolean hasWindows();

    /** Whether the message may leave the pipeline. By default one may not that is flagged, unless the config has dealt with its error. */
    boolean mayWrite(Message message);

    /** The bytes that the whole pipeline may hold. Size a client's buffers to a fraction of it. */
    long byteBudget();

    /**
     * For an output: whether something around it, such as {@code fallback}, acts on its failures. If so it should give
     * up on a write after its timeout. Otherwise a failed write is only tried again, so it may as well keep waiting.
     */
    boolean failuresAreHandled();

    /**
     * For an output, once it writes: whether the pipeline tries a failed write again. It does not if {@link
     * #failuresAreHandled}, or if an input gives up what is refused.
     */
    boolean failuresAreRetried();
}
