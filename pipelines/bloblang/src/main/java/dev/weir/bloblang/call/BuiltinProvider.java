package dev.weir.bloblang.call;

import java.util.List;

/** Supplies the builtins that are in a module of their own, and is found as a service. */
public interface BuiltinProvider {
    List<BuiltinSection> functions();

    List<BuiltinSection> methods();
}
