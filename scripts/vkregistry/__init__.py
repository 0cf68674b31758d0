"""Turns the Vulkan registry into the table of what shaders need and where devices report it."""
