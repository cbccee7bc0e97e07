package dev.weir.pipeline.schema;

/** The plan of a component that was declared through the public API: its factory, bound to its config. */
@FunctionalInterface
public interface BoundFactory<C> {
    Object create(C context) throws Exception;
}
