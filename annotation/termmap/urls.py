from django.urls import path

from annotation.termmap import views

urlpatterns = [path("p/<slug:slug>/agreement/<int:number>/map/", views.term_map, name="term_map")]
