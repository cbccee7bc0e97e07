package dev.weir.pipeline.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Public only so that other parts of Weir can reach it. It is not part of the API, and may change in any release. */
@Documented
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Internal {}
