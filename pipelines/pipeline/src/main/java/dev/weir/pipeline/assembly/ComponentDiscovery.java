package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import dev.weir.pipeline.schema.ComponentCatalog;
import dev.weir.pipeline.schema.ComponentSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the components that configs can use. */
public final class ComponentDiscovery {
    private ComponentDiscovery() {}

    /** The engine's own, those of every provider on the class path, and these. */
    public static ComponentCatalog with(List<Component> more) {
        List<ComponentSpec> declarations = new ArrayList<>(RoutingOutputs.DECLARATIONS);
        declarations.addAll(FailureOutputs.DECLARATIONS);
        declarations.add(BrokerInput.DECLARATION);
        declarations.add(BrokerInput.BATCHED);
        declarations.add(SequenceInput.DECLARATION);
        declarations.add(ReadUntilInput.DECLARATION);
        List<ComponentCatalog.Family> families = new ArrayList<>();
        for (ComponentProvider provider : ServiceLoader.load(ComponentProvider.class)) {
            families.add(new ComponentCatalog.Family(
                    provider::mayDeclare,
                    () -> provider.components().stream()
                            .map(Component::declaration)
                            .toList()));
        }
        more.forEach(component -> declarations.add(component.declaration()));
        return new ComponentCatalog(declarations, families);
    }
}
