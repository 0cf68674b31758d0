# scripts/docs --site adds the folders and the navigation.
site_name: vkmini
site_description: Getting constants into Vulkan shaders, and what pipelines cost
use_directory_urls: true
theme:
  name: material
  font: false # the default would load fonts from another host
  features: [content.code.copy, navigation.footer, navigation.sections, toc.integrate]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light}
markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
extra_css: [theme/site.css]
extra_javascript: [theme/search.js]
plugins:
  - search:
      separator: '[^A-Za-z0-9_]+' # as theme/search.js splits a query
