#!/usr/bin/env node
import module from 'node:module';

// From version 22, Node can keep compiled code between runs. That helps only with what is loaded afterwards.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
await import('./cli/main.ts');
