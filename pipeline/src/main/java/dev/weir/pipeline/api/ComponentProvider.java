package dev.weir.pipeline.api;

import java.util.List;

/**
 * Supplies components. Name the class in {@code META-INF/services/dev.weir.pipeline.api.ComponentProvider}. Every
 * config that is read calls it, so heavy libraries should load in a component's factory and not here.
 */
@FunctionalInterface
public interface ComponentProvider {
    List<Component> components();
}
