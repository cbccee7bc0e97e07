package dev.weir.pipeline.api;

import java.util.List;

/**
 * Supplies components. Name the class in {@code META-INF/services/dev.weir.pipeline.api.ComponentProvider}. Lint
 * calls it too, so heavy libraries should load in a component's factory and not here.
 */
@FunctionalInterface
public interface ComponentProvider {
    List<Component> components();

    /** False if none of the components has this name. A config that names none of them then does not load them. */
    default boolean mayDeclare(String name) {
        return true;
    }
}
