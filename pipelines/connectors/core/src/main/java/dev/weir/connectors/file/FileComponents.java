package dev.weir.connectors.file;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the components of this package. */
public final class FileComponents implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(
                FileInput.COMPONENT, FileInput.CSV, StdinInput.COMPONENT, FileOutput.COMPONENT, StdoutOutput.COMPONENT);
    }
}
