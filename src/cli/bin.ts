#!/usr/bin/env node
import { Module } from "node:module";

// From version 22, Node can keep the code that it compiles. That helps only what is loaded afterwards.
(Module as { enableCompileCache?: () => void }).enableCompileCache?.();
import("./start.ts").then(({ main }) => main());
