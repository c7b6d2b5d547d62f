import type { z } from 'zod';
import type { Engine } from '../../core/engine/engine';

/** The scope of a tool call. */
export interface ToolContext {
  engine: Engine;
  /** A directory in the current project. */
  directory: string;
  /** True unless the user allowed all projects. The response must then contain no data from another project. */
  onlyThisProject: boolean;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Shape;
  modifiesFiles?: true;
  /**
   * Returns the response. The server redacts it, and removes items from the ends of its lists until it fits the size
   * limit.
   */
  run(context: ToolContext, input: z.infer<z.ZodObject<Shape>>): object | Promise<object>;
}

export const defineTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool => tool;
